// `#sha256` in the program. Loading node:crypto would add a fifth to the time of every hook.
// biome-ignore lint/style/noRestrictedGlobals: package.json gives VS Code the other file.
export const sha256 = (text: string): string => Bun.SHA256.hash(text, "hex");
