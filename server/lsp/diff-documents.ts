import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import * as z from "zod";
import { Ordinal, RepoPath, Scope, Side, Version } from "../../shared/protocol/common.ts";

const RECORD = ".diff.json";

const DiffRecord = z.object({
  scope: Scope,
  path: RepoPath,
  oldPath: RepoPath.optional(),
  oldVersion: Version.optional(),
  newVersion: Version.optional(),
  onDisk: z.boolean().optional().describe("The new side is the file itself, in whatever state its buffer has it"),
  unified: z
    .object({
      stamp: z.string(),
      digest: z.string().describe("Of the document's text, to notice that it was edited"),
      rows: z.array(z.object({ old: Ordinal.optional(), new: Ordinal.optional() })),
    })
    .optional(),
});
export type DiffRecord = z.infer<typeof DiffRecord>;

const Part = z.enum([...Side.options, "unified"]);
type Part = z.infer<typeof Part>;

export interface DiffDocument extends DiffRecord {
  part: Part;
}

/**
 * The documents in which an editor shows a diff: `ID/PART/NAME`. The id is a hash of the record that says which texts
 * they show, so a document never changes its meaning, and outlasts a restart of the server.
 */
export class DiffDocuments {
  constructor(readonly dir: string) {}

  /** Without `text` the file is only named: the editor fills its buffer itself. */
  create(record: DiffRecord, part: Part, text?: string): string {
    const json = JSON.stringify(record);
    const folder = join(this.dir, Bun.hash(json).toString(16));
    const file = join(folder, part, basename(record.path) + (part === "unified" ? ".diff.md" : ""));
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(join(folder, `${RECORD}.new`), json);
    renameSync(join(folder, `${RECORD}.new`), join(folder, RECORD));
    if (text !== undefined) writeFileSync(file, text);
    return file;
  }

  at(file: string | undefined): DiffDocument | undefined {
    if (file === undefined || dirname(dirname(dirname(file))) !== this.dir) return undefined;
    const part = Part.safeParse(basename(dirname(file))).data;
    const recordFile = join(dirname(dirname(file)), RECORD);
    if (!part || !existsSync(recordFile)) return undefined;
    const record = DiffRecord.safeParse(JSON.parse(readFileSync(recordFile, "utf8"))).data;
    return record && { ...record, part };
  }
}
