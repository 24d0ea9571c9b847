import type { Client } from "../shared/client/client.ts";
import type { Scope, Side } from "../shared/protocol/index.ts";

/** Latin-1 gives each byte a character of its own, so these strings can be cut and joined without loss. */
const asBytes = (text: string): string => Buffer.from(text).toString("latin1");

/** A patch that `git apply` takes. The protocol's text has a mark for each byte that is not UTF-8; this puts them back. */
export async function patchBytes(client: Client, scope: Scope, path: string, patch: string): Promise<Buffer> {
  if (!patch.includes("\ufffd")) return Buffer.from(patch);
  const linesOf = async (side: Side): Promise<string[]> => {
    const { base64 = "" } = await client.request("review/bytes", { scope, path, side });
    return Buffer.from(base64, "base64").toString("latin1").split("\n");
  };
  const stored = { old: await linesOf("old"), new: await linesOf("new") };
  let next: Record<Side, number> | undefined;
  const restored = patch.split("\n").map((line) => {
    const [, oldStart, newStart] = /^@@ -(\d+)\S* \+(\d+)/.exec(line) ?? [];
    if (oldStart) next = { old: Number(oldStart) - 1, new: Number(newStart) - 1 };
    if (!next || !/^[-+ ]/.test(line)) return asBytes(line);
    if (line[0] === " ") next.new++;
    const raw = (line[0] === "+" ? stored.new[next.new++] : stored.old[next.old++]) ?? "";
    // A working file may have a carriage return that git's conversion drops.
    const same = [raw, raw.replace(/\r$/, "")].find((one) => Buffer.from(one, "latin1").toString() === line.slice(1));
    return same === undefined ? asBytes(line) : line[0] + same;
  });
  return Buffer.from(restored.join("\n"), "latin1");
}
