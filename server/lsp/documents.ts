import { randomBytes } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import * as z from "zod";
import { editorDir, realPathOf } from "../../shared/editor-files.ts";
import { KEPT_MS } from "../../shared/limits.ts";
import type { Places } from "../../shared/places.ts";
import type { Plan } from "../../shared/protocol/index.ts";
import { splitLines } from "../../shared/text/lines.ts";
import { DiffDocuments } from "./diff-documents.ts";
import { type OnPlan, Purpose } from "./intents.ts";

const RECORD = ".draft.json";
const CLOSED_MARK = ".closed";

const DraftRecord = z.object({
  purpose: Purpose,
  name: z.string(),
  title: z.string(),
  context: z.array(z.string()).describe("What it is about, to show while it is written"),
  seen: z.string().describe("The file's text when the server last wrote or read it"),
  seenAt: z.number().optional().describe("Its time of modification then, to tell a save that changed nothing"),
  unposted: z.boolean().optional().describe("The person saved that text, and closing the file will post it"),
  posted: z.object({ id: z.string(), text: z.string() }).optional(),
  refusal: z.string().optional(),
});
export type DraftRecord = z.infer<typeof DraftRecord>;

/** What a file holds, whichever way it was saved: without a byte order mark, carriage returns or a blank end. */
export function wordsOf(text: string): string {
  return splitLines(text.replace(/^\uFEFF/, ""))
    .join("\n")
    .trimEnd();
}

export function savedWords(file: string): string | undefined {
  return statSync(file, { throwIfNoEntry: false })?.isFile() ? wordsOf(readFileSync(file, "utf8")) : undefined;
}

/** A file name from anyone's text. It is all that some editors show of a document. */
function markdownName(title: string): string {
  const words = title.toLowerCase().match(/[\p{L}\p{N}]+(?:\.[\p{L}\p{N}]+)*/gu) ?? [];
  return `${[...words.join("-")].slice(0, 48).join("")}.md`;
}

/** The drafts, plans and diffs that editors open: files beside the database, each in a folder of its own. */
export class Documents {
  readonly diffs: DiffDocuments;
  private readonly drafts: string;
  private readonly plans: string;

  constructor(places: Places) {
    const dir = realPathOf(editorDir(places.stateDir));
    this.diffs = new DiffDocuments(join(dir, "diffs"));
    this.drafts = join(dir, "drafts");
    this.plans = join(dir, "plans");
  }

  createDraft(draft: Pick<DraftRecord, "purpose" | "title" | "context">, text: string): string {
    const name = markdownName(draft.title.replace(/“.*/, ""));
    const file = join(this.drafts, randomBytes(4).toString("hex"), name);
    this.create(file, text);
    this.record(file, { ...draft, name, seen: wordsOf(text), seenAt: statSync(file).mtimeMs });
    return file;
  }

  draftAt(file: string | undefined): DraftRecord | undefined {
    if (file === undefined || dirname(dirname(file)) !== this.drafts) return undefined;
    const record = this.recordIn(dirname(file));
    return record?.name === basename(file) ? record : undefined;
  }

  record(file: string, record: DraftRecord): void {
    const target = join(dirname(file), RECORD);
    writeFileSync(`${target}.new`, JSON.stringify(record), { flush: true });
    renameSync(`${target}.new`, target);
  }

  draftFiles(): string[] {
    return foldersIn(this.drafts).flatMap((folder) => {
      const record = this.recordIn(folder);
      return record ? [join(folder, record.name)] : [];
    });
  }

  /** What the file holds, if it was saved since the record was made. */
  newSave(file: string, record: DraftRecord): Pick<DraftRecord, "seen" | "seenAt"> | undefined {
    const seenAt = statSync(file, { throwIfNoEntry: false })?.mtimeMs;
    const seen = savedWords(file);
    const same = seen === record.seen && seenAt === (record.seenAt ?? seenAt);
    return seen === undefined || same ? undefined : { seen, seenAt };
  }

  /** Marks a draft as closed by the person and not yet posted. */
  setClosed(file: string, closed: boolean): void {
    const mark = join(dirname(file), CLOSED_MARK);
    if (closed) writeFileSync(mark, "");
    else rmSync(mark, { force: true });
  }

  isClosed(file: string): boolean {
    return existsSync(join(dirname(file), CLOSED_MARK));
  }

  /** Each revision has a file of its own, written once, since from then on it holds the person's edit. */
  planFile(plan: Plan): string {
    const file = join(this.plans, `${plan.id}.${plan.revision}`, markdownName(`plan ${plan.title}`));
    if (!existsSync(file)) this.create(file, plan.markdown);
    return file;
  }

  planAt(file: string | undefined): OnPlan | undefined {
    if (file === undefined || dirname(dirname(file)) !== this.plans) return undefined;
    const [, planId, revision] = /^(.+)\.(\d+)$/.exec(basename(dirname(file))) ?? [];
    return planId ? { planId, revision: Number(revision) } : undefined;
  }

  prune(): void {
    for (const folder of [this.drafts, this.plans, this.diffs.dir].flatMap(foldersIn)) {
      const times = [".", ...readdirSync(folder)].map((name) => statSync(join(folder, name)).mtimeMs);
      if (Date.now() - Math.max(...times) > KEPT_MS) rmSync(folder, { recursive: true });
    }
  }

  private create(file: string, text: string): void {
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, text === "" || text.endsWith("\n") ? text : `${text}\n`);
  }

  private recordIn(folder: string): DraftRecord | undefined {
    const file = join(folder, RECORD);
    return existsSync(file) ? DraftRecord.safeParse(JSON.parse(readFileSync(file, "utf8"))).data : undefined;
  }
}

function foldersIn(dir: string): string[] {
  const entries = existsSync(dir) ? readdirSync(dir, { withFileTypes: true }) : [];
  return entries.filter((entry) => entry.isDirectory()).map((entry) => join(dir, entry.name));
}
