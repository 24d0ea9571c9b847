import { mkdirSync, readdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { cp } from "node:fs/promises";
import { basename, join } from "node:path";
import * as z from "zod";
import { Failure, messageOf } from "../../../shared/errors.ts";
import type { ValidParams } from "../../../shared/protocol/index.ts";
import { realPath } from "../../../shared/system/system.ts";
import { readStart, statOf } from "../../files/disk.ts";
import { NO_FILE } from "./side.ts";

const ComparisonRecord = z.object({
  old: z.string(),
  new: z.string(),
  /** Of two single files: their path in the review. */
  path: z.string().optional(),
  /** The sides are Lookover's own copies, which never change. */
  copied: z.boolean(),
});
export type ComparisonRecord = z.infer<typeof ComparisonRecord>;

const RECORD = "sides.json";
const MOST_RECORD_BYTES = 64 * 1024;

function realSide(location: string): { location: string; isFolder: boolean } {
  const stat = statSync(location, { throwIfNoEntry: false });
  if (!stat) throw new Failure("not-found", `${location} does not exist; name two files or two folders`);
  if (!stat.isFile() && !stat.isDirectory() && location !== NO_FILE)
    throw new Failure("invalid", `${location} is neither a file nor a folder; save it to a file first`);
  return { location: realPath(location), isFolder: stat.isDirectory() };
}

/** What each comparison compares, kept so that its comments outlast the server. One folder for each, named by its id. */
export class ComparisonRecords {
  private readonly dir: string;

  constructor(stateDir: string) {
    this.dir = join(stateDir, "comparisons");
  }

  /** Returns the id, which is the same whenever the same two are compared where they are. */
  async add({ old, new: now, path, copy }: ValidParams<"compare/load">): Promise<string> {
    const [before, after] = [realSide(old), realSide(now)];
    if (before.isFolder !== after.isFolder) {
      const [folder, file] = before.isFolder ? [old, now] : [now, old];
      throw new Failure("invalid", `${folder} is a folder and ${file} is not; name two files or two folders`);
    }
    const record: ComparisonRecord = {
      old: before.location,
      new: after.location,
      path: before.isFolder ? undefined : (path ?? basename(now === NO_FILE ? old : now)),
      copied: copy,
    };
    const id = Bun.hash(copy ? crypto.randomUUID() : JSON.stringify(record)).toString(36);
    const folder = join(this.dir, id);
    mkdirSync(folder, { recursive: true });
    for (const side of copy ? (["old", "new"] as const) : []) {
      if (record[side] === NO_FILE) continue;
      const target = join(realPath(folder), side);
      // `git difftool -d` stands a symlink in for each working file.
      await cp(record[side], target, { recursive: true, dereference: true }).catch((error: unknown) => {
        throw new Failure("unavailable", `cannot keep a copy of ${record[side]}: ${messageOf(error)}`);
      });
      record[side] = target;
    }
    writeFileSync(join(folder, RECORD), JSON.stringify(record));
    return id;
  }

  get(id: string): ComparisonRecord {
    const text = readStart(join(this.dir, id), RECORD, MOST_RECORD_BYTES);
    if (!text?.length)
      throw new Failure("not-found", "that comparison is no longer kept; open it again with --compare");
    return ComparisonRecord.parse(JSON.parse(text.toString()));
  }

  forgetOlderThan(time: number): void {
    for (const id of statOf(this.dir, ".") ? readdirSync(this.dir) : []) {
      const stat = statOf(this.dir, `${id}/${RECORD}`) ?? statOf(this.dir, id);
      if (stat && stat.mtimeMs < time) rmSync(join(this.dir, id), { recursive: true, force: true });
    }
  }
}
