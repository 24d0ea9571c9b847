/** `lookover hook AGENT`: answers one hook event, from stdin to stdout. Returns the exit code. */
export async function runHook(_args: string[]): Promise<number> {
  throw new Error("not built yet");
}
