import type { Client } from "../../shared/client/client.ts";
import type { Scope } from "../../shared/protocol/index.ts";

/** `path side line` for each changed line that the scope's diffs show. */
export async function changedLines(client: Client, scope: Scope): Promise<string[]> {
  const lines: string[] = [];
  for (const { path } of (await client.request("review/snapshot", { scope })).files) {
    for (const line of (await client.request("review/file", { scope, path, live: true })).blocks.flatMap(
      (b) => b.lines,
    )) {
      if (line.kind !== "context")
        lines.push(line.kind === "added" ? `${path} new ${line.newLine}` : `${path} old ${line.oldLine}`);
    }
  }
  return lines;
}

export const linesFrom = (first: number, last: number): number[] =>
  Array.from({ length: last - first + 1 }, (_, at) => first + at);
