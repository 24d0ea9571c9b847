// Taking our entries out cannot tell an empty `"hooks": {}` of the user's from one of ours, or an empty file from none.
// So setup keeps the way back. It holds the changed lines alone, since settings hold secrets.
import { createHash } from "node:crypto";
import { join } from "node:path";
import { diffLines } from "@pierre/patches";
import * as z from "zod";
import { stateHome } from "../../../shared/places.ts";
import { readContent } from "./disk.ts";
import { type FileText, splice } from "./edit.ts";

const Undo = z.object({
  written: z.string().describe("The hash of what setup wrote"),
  existed: z.boolean(),
  splices: z.array(z.object({ start: z.int(), end: z.int(), text: z.string() })),
  folders: z.array(z.string()).describe("Those that setup created"),
});
export type Undo = z.infer<typeof Undo>;

const hash = (text: string): string => createHash("sha256").update(text).digest("hex");

export const undoFolder = (): string => join(stateHome(), "setup");
export const undoFile = (path: string): string => join(undoFolder(), `${hash(path).slice(0, 20)}.json`);

export function readUndo(path: string): Undo | undefined {
  try {
    return Undo.parse(JSON.parse(readContent(undoFile(path)) ?? ""));
  } catch {
    return undefined;
  }
}

export function undoFor(written: string, original: FileText, folders: string[]): Undo {
  const splices: Undo["splices"] = [];
  let start = 0;
  for (const { value, added, removed } of diffLines(written, original ?? "")) {
    const end = added ? start : start + value.length;
    if (added || removed) splices.push({ start, end, text: added ? value : "" });
    start = end;
  }
  return { written: hash(written), existed: original !== undefined, splices, folders };
}

/** What the file held before setup, if nobody has changed it since. */
export function undone(content: string, undo: Undo | undefined): { original: FileText } | undefined {
  if (undo?.written !== hash(content)) return undefined;
  const original = undo.splices.reduceRight((rest, { start, end, text }) => splice(rest, start, end, text), content);
  return { original: undo.existed ? original : undefined };
}
