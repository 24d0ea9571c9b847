// The `<lookover_review_context>` block. Pure.
import { placeLabel } from "../../shared/labels.ts";
import { COVERAGE_LABELS, severalPlans } from "../../shared/plan/labels.ts";
import type {
  Block,
  FileEntry,
  Message,
  PlanCoverage,
  Selection,
  Snapshot,
  Thread,
} from "../../shared/protocol/index.ts";
import { plural } from "../../shared/text/lines.ts";
import { isOpen } from "../../shared/thread-state.ts";
import { bytesOf, bytesOfLines, clip, inertLine } from "../prompt/prompt-text.ts";
import { fileLine, folderSummary, PATH_BYTES } from "./context-files.ts";
import { awaitsAnswer, messagesOf, threadEntry, threadExcerpt } from "./thread-text.ts";

const OPEN = "<lookover_review_context>";
const CLOSE = "</lookover_review_context>";
const NEW_COMMENTS = "New comments, newest first:";
const EXPECTED = "Deal with each of the user's comments, and answer it with the review tool's comment_reply.";
/** Kept for the lines that say what is expected and what was left out. */
const FOOTER_BYTES = 430;
const LEAST_ANNOUNCEMENT_BYTES = 900;
const EXCERPT_BYTES = 2000;
/** So few files are as short by name as by folder. */
const FILES_BY_NAME = 4;
const COVERAGE_BYTES = { full: 400, brief: 100 };

/** A decision or a sent review, worded to fit a number of bytes. Whatever it quotes is already inert. */
export type Announcement = (maxBytes: number) => string;

/**
 * How much a block holds. `full`, for a tool: every file that fits. `brief`, for a hook: the files under discussion,
 * and the rest by folder. For a history that has had that, `update`: no earlier comments or folders; `news`: no files.
 */
export type Detail = "full" | "brief" | "update" | "news";

export interface ContextInput {
  /** Or why the diff cannot be read. */
  diff: Pick<Snapshot, "scopeLabel" | "stats" | "files" | "skipped" | "unlisted"> | string;
  selection?: Selection;
  /** Of some files, by path. */
  blocks: ReadonlyMap<string, readonly Block[]>;
  threads: readonly Thread[];
  /** The ids of the person's messages that this reader has not had. */
  unheard: { has(id: string): boolean };
  /** One inert line. */
  planState?: string;
  coverage?: PlanCoverage;
  announcements: readonly Announcement[];
  /** Told before, on a channel that the agent does not store. */
  reminders: readonly Announcement[];
  /** How many open threads went to other sessions, and are not among `threads`. */
  ofOthers: number;
  detail: Detail;
}

export interface BuiltContext {
  text: string;
  /** The unheard messages that it holds. */
  messageIds: string[];
  /** How many of the announcements it holds, from the first. */
  announced: number;
}

/** Lines within a number of bytes. */
class Sheet {
  readonly lines: string[] = [];

  constructor(public room: number) {}

  /** All of them or none, leaving `spare` bytes. */
  add(lines: readonly string[], spare = 0): boolean {
    const bytes = bytesOfLines(lines);
    if (bytes > this.room - spare) return false;
    this.room -= bytes;
    this.lines.push(...lines);
    return true;
  }

  /** Items under a title until one does not fit. Returns how many are left out. */
  list<T>(title: string, items: readonly T[], render: (item: T) => string, spare = 0): number {
    const failed = items.findIndex((item, index) => !this.add([...(index ? [] : [title]), render(item)], spare));
    return failed < 0 ? 0 : items.length - failed;
  }
}

type Overview = Pick<ContextInput, "diff" | "selection" | "threads" | "ofOthers" | "planState">;

/** Differs whenever the top of a block would say something else. */
export const overviewStamp = (overview: Overview): string => Bun.hash(header(overview).join("\n")).toString(36);

function header({ diff, selection, threads, ofOthers, planState }: Overview): string[] {
  const open = threads.filter(isOpen);
  const others = ofOthers > 0 ? ` Another session has ${ofOthers} more; leave those to it.` : "";
  const counts = `Comments: ${open.length} open, ${open.filter(({ stale }) => stale).length} of them stale.${others}`;
  const lines = [scopeLine(diff)];
  if (selection) {
    const place = placeLabel({ ...selection, path: inertLine(selection.path, PATH_BYTES) });
    lines.push(`Selected: ${place}${selection.block ? `, diff block ${selection.block}` : ""}`);
  }
  return [...lines, counts, ...(planState ? [clip(planState, 350)] : [])];
}

function scopeLine(diff: ContextInput["diff"]): string {
  if (typeof diff === "string") return `The diff cannot be read: ${inertLine(diff, 160)}`;
  const { files, additions, deletions } = diff.stats;
  const skipped = diff.skipped.length + diff.unlisted;
  const stats = `${plural(files, "file")}, +${additions} -${deletions}${skipped ? `, ${skipped} skipped` : ""}`;
  return `The user's review in Lookover. Scope: ${inertLine(diff.scopeLabel, 100)}; ${stats}.`;
}

function announce(sheet: Sheet, announcements: readonly Announcement[], share: number): number {
  let count = 0;
  for (const announcement of announcements) {
    const bytes = Math.max(LEAST_ANNOUNCEMENT_BYTES, Math.floor(sheet.room * share) - 1);
    if (bytes >= sheet.room || !sheet.add([announcement(bytes)])) break;
    count++;
  }
  return count;
}

const writtenAt = (message: Message): string => message.editedAt ?? message.createdAt;

/** Threads by the latest of the given messages of each. Of two written at once, the later in the list comes first. */
function newestFirst(threads: readonly Thread[], counted: (thread: Thread) => Message[]): [Thread, Message[]][] {
  const latest = (messages: Message[]): string => messages.map(writtenAt).sort().at(-1) ?? "";
  return threads
    .map((thread) => ({ thread, messages: counted(thread) }))
    .filter(({ messages }) => messages.length > 0)
    .map((each) => ({ ...each, at: latest(each.messages) }))
    .sort((a, b) => Number(a.at > b.at) - Number(a.at < b.at))
    .reverse()
    .map(({ thread, messages }) => [thread, messages]);
}

/** `capacity` is the room in a block that holds no other news: what would fit there waits, and is never cut. */
function newEntry(thread: Thread, fresh: Message[], capacity: number, room: number): [string | undefined, Message[]] {
  const first = fresh.slice(0, 1);
  for (const messages of [fresh, first]) {
    const entry = threadEntry(thread, messages);
    if (bytesOf(entry) <= capacity) return [entry, messages];
  }
  return [threadExcerpt(thread, first[0] as Message, Math.min(room, EXCERPT_BYTES)), first];
}

function addNewComments(sheet: Sheet, news: [Thread, Message[]][], emptyRoom: number): string[] {
  const overhead = bytesOfLines([NEW_COMMENTS]) + 1;
  const ids: string[] = [];
  for (const [thread, fresh] of news) {
    if (sheet.room < overhead) break;
    const [entry, messages] = newEntry(thread, fresh, emptyRoom - overhead, sheet.room - overhead);
    const title = ids.length > 0 ? [] : [NEW_COMMENTS];
    if (entry && sheet.add([...title, entry])) ids.push(...messages.map(({ id }) => id));
  }
  return ids;
}

function addCoverage(sheet: Sheet, coverage: PlanCoverage, mostBytesEach: number): void {
  const bytesEach = Math.min(mostBytesEach, sheet.room / 8);
  const lists = (Object.keys(COVERAGE_LABELS) as (keyof typeof COVERAGE_LABELS)[]).flatMap((kind) => {
    const names = coverage[kind];
    const shown = new Sheet(bytesEach);
    const more = names.findIndex((name) => !shown.add([inertLine(name, PATH_BYTES)]));
    const rest = more < 0 ? [] : [`${names.length - more} not shown`];
    return names.length > 0 ? [`- ${COVERAGE_LABELS[kind]}: ${[...shown.lines, ...rest].join(", ")}`] : [];
  });
  const moved = coverage.headMoved ? ", commits included" : "";
  const several = severalPlans(coverage);
  const since = several
    ? `the plans ${several} were approved, for different sessions`
    : `plan ${coverage.planId} was approved`;
  const title = `Files since ${since}${moved} (\`lookover plan coverage\` lists all):`;
  if (lists.length > 0) sheet.add([title, ...lists]);
}

/** Returns how many it left out. */
function addFiles(sheet: Sheet, files: readonly FileEntry[], { blocks, detail }: ContextInput): number {
  const [discussed, others] = [true, false].map((has) => files.filter(({ path }) => blocks.has(path) === has)) as [
    FileEntry[],
    FileEntry[],
  ];
  const byName = detail === "full" || (detail === "brief" && others.length <= FILES_BY_NAME);
  const named = byName ? [...discussed, ...others] : discussed;
  const title = byName ? "Changed files:" : "Files under discussion:";
  const left = sheet.list(title, named, (file) => fileLine(file, blocks.get(file.path)));
  if (byName || detail !== "brief") return left;
  const summary = `${discussed.length > 0 ? "Other changed" : "Changed"} files by folder: ${folderSummary(others)}.`;
  return left + (sheet.add([`${summary} The review tool lists them.`]) ? 0 : others.length);
}

/** Returns the words for what it left out. */
function addBackground(sheet: Sheet, input: ContextInput, shownAsNew: Set<Thread>): string[] {
  const { detail, coverage } = input;
  const rest = detail === "update" ? [] : input.threads.filter((thread) => isOpen(thread) && !shownAsNew.has(thread));
  const earlier = newestFirst(rest, messagesOf)
    .map(([thread]) => thread)
    .sort((a, b) => Number(a.stale) - Number(b.stale));
  const files = typeof input.diff === "string" ? [] : input.diff.files;
  const fileLines = detail === "full" ? files.length : Math.min(files.length, input.blocks.size + FILES_BY_NAME);
  const spare = Math.min(sheet.room * 0.4, fileLines * 150 + (coverage ? 600 : 0));
  const threadsLeft = sheet.list("Open comments:", earlier, (thread) => threadEntry(thread, []), spare);
  if (coverage) addCoverage(sheet, coverage, COVERAGE_BYTES[detail === "full" ? "full" : "brief"]);
  const filesLeft = addFiles(sheet, files, input);
  return [
    ...(threadsLeft ? [`${plural(threadsLeft, "open comment")} (the review tool's comment_list has them)`] : []),
    ...(filesLeft ? [`${plural(filesLeft, "file")} (\`lookover status\` lists them)`] : []),
  ];
}

export function buildContext(input: ContextInput, maxBytes: number): BuiltContext {
  const top = [OPEN, ...header(input)];
  const sheet = new Sheet(maxBytes - bytesOfLines([...top, CLOSE]) - FOOTER_BYTES);
  const emptyRoom = sheet.room;
  const news = newestFirst(input.threads, (thread) => messagesOf(thread).filter(({ id }) => input.unheard.has(id)));
  const announced = announce(sheet, input.announcements, news.length > 0 ? 0.5 : 1);
  const messageIds = addNewComments(sheet, news, emptyRoom);
  announce(sheet, input.reminders, 0.5);
  const waiting = news.reduce((sum, [, fresh]) => sum + fresh.length, 0) - messageIds.length;
  const unannounced = input.announcements.length - announced;
  const leftOut = [
    ...(unannounced ? [`${plural(unannounced, "decision")} (in the next block)`] : []),
    ...(waiting
      ? [`${plural(waiting, "new comment")} (in the next block, or now from the review tool's comment_list)`]
      : []),
    ...(input.detail === "news" ? [] : addBackground(sheet, input, new Set(news.map(([thread]) => thread)))),
  ];
  const isWhole = input.detail === "full" || input.detail === "brief";
  const asksSomething = messageIds.length > 0 || (isWhole && input.threads.some(awaitsAnswer));
  const footer = [
    ...(asksSomething ? [EXPECTED] : []),
    ...(leftOut.length > 0 ? [`Left out: ${leftOut.join("; ")}.`] : []),
    ...(isWhole ? [] : ["This is only what is new. The review tool's current action has the rest."]),
  ];
  return { text: [...top, ...sheet.lines, ...footer, CLOSE].join("\n"), messageIds, announced };
}
