import { processFile } from "@pierre/diffs";
import type { Block, DiffLine } from "../../../shared/protocol/index.ts";
import { quotedIfNeeded } from "../../files/names.ts";
import type { Row } from "./rows.ts";

/** The real names are known from elsewhere, and a header could only be misread. */
const NAMELESS_HEADER = "diff --git a/file b/file\n";
const NO_NEWLINE = "\n\\ No newline at end of file\n";

/** A file's hunks, with lines as they are stored: with their endings, and any byte order mark. */
export type ParsedHunks = NonNullable<ReturnType<typeof processFile>>;

export function parseHunks(hunks: string): ParsedHunks {
  // The parser would take a carriage return that ends a file for part of the newline which git added.
  const guarded = hunks.replaceAll(`\r${NO_NEWLINE}`, `\r\r${NO_NEWLINE}`);
  const parsed = processFile(NAMELESS_HEADER + guarded, {
    isGitDiff: true,
    disableLineMatching: true,
    throwOnError: true,
  });
  if (!parsed) throw new Error("a patch with a header gave no file");
  return parsed;
}

export const withoutBom = (text: string): string => (text.startsWith("\ufeff") ? text.slice(1) : text);

function diffLine(kind: DiffLine["kind"], stored = "", oldLine?: number, newLine?: number): DiffLine {
  const ended = stored.endsWith("\n");
  const bare = ended ? stored.slice(0, stored.endsWith("\r\n") ? -2 : -1) : stored;
  const line: DiffLine = { kind, oldLine, newLine, text: (newLine ?? oldLine) === 1 ? withoutBom(bare) : bare };
  if (!ended) line.noNewline = true;
  return line;
}

export function blocksOf({ hunks, additionLines, deletionLines }: ParsedHunks): Block[] {
  return hunks.map((hunk, at) => {
    const lines: DiffLine[] = [];
    let oldLine = hunk.deletionStart;
    let newLine = hunk.additionStart;
    for (const run of hunk.hunkContent) {
      const { additionLineIndex: added, deletionLineIndex: removed } = run;
      if (run.type === "context") {
        for (let i = 0; i < run.lines; i++)
          lines.push(diffLine("context", additionLines[added + i], oldLine++, newLine++));
        continue;
      }
      for (let i = 0; i < run.deletions; i++) lines.push(diffLine("removed", deletionLines[removed + i], oldLine++));
      for (let i = 0; i < run.additions; i++)
        lines.push(diffLine("added", additionLines[added + i], undefined, newLine++));
    }
    return {
      index: at + 1,
      heading: withoutBom(hunk.hunkContext ?? ""),
      oldStart: hunk.deletionStart,
      oldCount: hunk.deletionCount,
      newStart: hunk.additionStart,
      newCount: hunk.additionCount,
      lines,
    };
  });
}

/** The text that the hunks make of the old one. Nothing if they do not fit it: git read the file during a save. */
export function applyHunks(oldText: string, { hunks, additionLines, deletionLines }: ParsedHunks): string | undefined {
  let offset = 0;
  let passed = 0;
  const take = (count: number): string => {
    const start = offset;
    for (const end = passed + count; passed < end; passed++)
      offset = oldText.indexOf("\n", offset) + 1 || oldText.length;
    return oldText.slice(start, offset);
  };
  const joined = (lines: string[], start: number, count: number): string => lines.slice(start, start + count).join("");
  let newText = "";
  for (const hunk of hunks) {
    newText += take(hunk.deletionStart - (hunk.deletionCount > 0 ? 1 : 0) - passed);
    if (take(hunk.deletionCount) !== joined(deletionLines, hunk.deletionLineIndex, hunk.deletionCount))
      return undefined;
    newText += joined(additionLines, hunk.additionLineIndex, hunk.additionCount);
  }
  return newText + oldText.slice(offset);
}

/** One side as far as the blocks show it, with blank lines for the rest. */
export function partialText(blocks: Block[], number: "oldLine" | "newLine"): string {
  let text = "";
  let written = 0;
  for (const line of blocks.flatMap((block) => block.lines)) {
    const at = line[number];
    if (at === undefined) continue;
    text += `${"\n".repeat(at - written - 1)}${line.text}\n`;
    written = at;
  }
  return text;
}

/** The file's patch, in the form that `git apply` takes. */
export function patchOf(row: Row, hunks: string, binary: boolean): string {
  const { path, oldPath, old, new: now } = row;
  const [a, b] = [quotedIfNeeded(`a/${oldPath ?? path}`), quotedIfNeeded(`b/${path}`)];
  const [from, to] = [old ? a : "/dev/null", now ? b : "/dev/null"];
  const ended = (name: string): string => (name.includes(" ") ? `${name}\t` : name);
  const header = [`diff --git ${a} ${b}`];
  if (!old && now) header.push(`new file mode ${now.mode}`);
  if (old && !now) header.push(`deleted file mode ${old.mode}`);
  if (old && now && old.mode !== now.mode) header.push(`old mode ${old.mode}`, `new mode ${now.mode}`);
  if (oldPath) header.push(`rename from ${quotedIfNeeded(oldPath)}`, `rename to ${quotedIfNeeded(path)}`);
  if (binary) header.push(`Binary files ${from} and ${to} differ`);
  if (hunks) header.push(`--- ${ended(from)}`, `+++ ${ended(to)}`);
  return `${header.join("\n")}\n${hunks}`;
}
