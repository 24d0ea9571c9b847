import { existsSync, statSync } from "node:fs";
import { join } from "node:path";
import { isatty } from "node:tty";
import { type Command, Option } from "commander";
import type { Client } from "../../shared/client/client.ts";
import { Failure } from "../../shared/errors.ts";
import { placeLabel } from "../../shared/labels.ts";
import { LIMITS } from "../../shared/limits.ts";
import type { Params, Side, Thread, Timing } from "../../shared/protocol/index.ts";
import { realPath } from "../../shared/system/system.ts";
import { plural } from "../../shared/text/lines.ts";
import { visibleLine } from "../../shared/text/visible.ts";
import { hasUnread } from "../../shared/thread-state.ts";
import { connect, shellAgent, typedPath } from "../connection.ts";
import { threadLines } from "../format/threads.ts";
import { readText } from "../input.ts";
import {
  chosenScope,
  connectFor,
  lineRange,
  loadedPull,
  ordinal,
  pathInScope,
  type ScopeOptions,
  withJson,
  withScope,
} from "../options.ts";
import { type JsonOption, report } from "../output.ts";

interface WriteOptions extends JsonOption {
  agent?: string;
}

interface WordOptions extends WriteOptions {
  hold?: boolean;
  now?: boolean;
}

interface AddOptions extends WordOptions, ScopeOptions {
  side?: Side;
  block?: number;
}

interface FilterOptions {
  stale?: boolean;
}

async function bodyFrom(argument: string): Promise<string> {
  if (argument !== "-") return argument;
  return (await readText("-", LIMITS.commentBytes + "\r\n".length, "a comment")).replace(/\r?\n$/, "");
}

/** A file whose name ends in `:12` is that file, not a line of another. Compilers and grep add a column. */
function splitPlace(place: string): { path: string; line?: number; endLine?: number } {
  const [, path, range] = /^(.+):(\d+(?:-\d+)?)$/s.exec(place) ?? [];
  if (!path || !range || existsSync(place)) return { path: place };
  const withColumn = splitPlace(path);
  return withColumn.line === undefined ? { path, ...lineRange(range) } : withColumn;
}

const isFolder = (path: string): boolean => existsSync(path) && statSync(path).isDirectory();

async function threadsIn(client: Client, path: string | undefined, filter: Params<"thread/list">): Promise<Thread[]> {
  if (path === undefined || !isFolder(path)) {
    return client.request("thread/list", { path: path && typedPath(client, path), ...filter });
  }
  const folder = join(realPath(path), "/");
  const threads = await client.request("thread/list", filter);
  return threads.filter((thread) => join(client.places.root, thread.path).startsWith(folder));
}

function done(options: JsonOption, verb: string, thread: Thread): Promise<void> {
  return report(options, thread, () => visibleLine(`${verb} ${thread.id} on ${placeLabel(thread)}`));
}

const timingOf = ({ hold, now }: WordOptions): Timing | undefined => (now ? "now" : hold ? "on-send" : undefined);

/** Also says whether the words are held, or how far they have got if they were sent now. */
async function written(
  client: Client,
  options: WordOptions,
  verb: string,
  thread: Thread,
  id = thread.id,
): Promise<void> {
  const isHeld = [thread, ...thread.replies].some(({ held }) => held);
  const delivery = options.now ? (await client.request("session/list", {})).delivery?.text : undefined;
  const note = isHeld ? "It is held until you send the review." : delivery;
  await report(options, thread, () =>
    [`${verb} ${id} on ${placeLabel(thread)}`, ...(note ? [note] : [])].map(visibleLine),
  );
}

async function add(where: string, body: string, options: AddOptions): Promise<void> {
  const client = await connectFor(options);
  const { path, ...range } = splitPlace(where);
  const scope = await chosenScope(client, options);
  const place = { scope, path: pathInScope(client, options, path), ...range, side: options.side, block: options.block };
  const thread = await client.request("thread/add", { place, body: await bodyFrom(body), when: timingOf(options) });
  await written(client, options, "Added", thread);
}

async function importComments(file: string, options: WriteOptions): Promise<void> {
  const client = await connect(options.agent);
  const { readComments } = await import("../comments-file.ts");
  const imported = await client.request("thread/import", { comments: await readComments(file, client.places.root) });
  await report(options, imported, () => `Imported ${plural(imported.ids.length, "comment")}`);
}

async function list(
  path: string | undefined,
  options: JsonOption & FilterOptions & { archived?: boolean; colleagues?: boolean; pr?: string | true },
): Promise<void> {
  const client = await connect(undefined, undefined, {
    colleagues: !options.json || options.colleagues || options.pr !== undefined,
  });
  const scope = options.pr === undefined ? undefined : await loadedPull(client, options.pr);
  const all = await threadsIn(client, path, { includeArchived: options.archived, scope });
  const threads = all.filter((thread) => thread.stale || !options.stale);
  await report(
    options,
    threads,
    () =>
      threads.map((thread) => threadLines(thread).join("\n")).join("\n\n") || `No comments${path ? ` on ${path}` : ""}`,
  );
  const ids = threads.filter(hasUnread).flatMap((thread) => [thread, ...thread.replies].map(({ id }) => id));
  if (ids.length > 0 && isatty(1) && !options.json && !shellAgent()) await client.request("thread/markRead", { ids });
}

async function reply(id: string, body: string, options: WordOptions): Promise<void> {
  const client = await connect(options.agent);
  const thread = await client.request("thread/reply", { id, body: await bodyFrom(body), when: timingOf(options) });
  await written(client, options, "Replied to", thread);
}

async function edit(id: string, body: string, options: WordOptions): Promise<void> {
  const client = await connect(options.agent);
  const thread = await client.request("thread/edit", { id, body: await bodyFrom(body), when: timingOf(options) });
  await written(client, options, "Edited", thread, id);
}

async function resolve(id: string, options: WriteOptions): Promise<void> {
  const client = await connect(options.agent);
  await done(options, "Resolved", await client.request("thread/resolve", { id, resolved: true }));
}

async function reopen(id: string, options: WriteOptions): Promise<void> {
  const client = await connect(options.agent);
  await done(options, "Reopened", await client.request("thread/resolve", { id, resolved: false }));
}

async function remove(id: string, options: WriteOptions): Promise<void> {
  const client = await connect(options.agent);
  await client.request("thread/delete", { id });
  await report(options, { id }, () => `Deleted ${id}; \`lookover comment undo\` brings it back`);
}

async function clear(path: string | undefined, options: WriteOptions & FilterOptions): Promise<void> {
  if (path && isFolder(path)) throw new Failure("invalid", `${path} is a folder; name one file, or none to clear all`);
  const client = await connect(options.agent);
  const cleared = await client.request("thread/clear", {
    path: path && typedPath(client, path),
    staleOnly: options.stale,
  });
  const spared = cleared.spared ? `, and kept ${cleared.spared} not yet delivered` : "";
  const undo = cleared.count ? "; `lookover comment undo` reverses this" : "";
  await report(options, cleared, () => `Cleared ${plural(cleared.count, "thread")}${spared}${undo}`);
}

async function undo(options: WriteOptions): Promise<void> {
  const client = await connect(options.agent);
  const restored = await client.request("thread/undo", {});
  await report(options, restored, () =>
    restored.count ? `Restored ${plural(restored.count, "comment")}` : "Nothing to undo",
  );
}

export function addCommentCommands(program: Command): void {
  const comment = program.command("comment").description("add, list and change comments");
  const writing = (usage: string, description: string): Command =>
    withJson(comment.command(usage)).description(description).option("--agent <name>", "write as this agent");
  const wording = (usage: string, description: string): Command =>
    writing(usage, description)
      .addOption(new Option("--hold", "keep it from the agent until the review is sent").conflicts("now"))
      .option("--now", "wake the agent with it");

  withScope(wording("add", "comment on a file, a line, a range or a diff block"))
    .argument("<place>", "PATH, PATH:LINE or PATH:LINE-END")
    .argument("<body>", "Markdown, or - for stdin")
    .addOption(new Option("--side <side>", "the side that the lines count in (default: new)").choices(["old", "new"]))
    .option("--block <n>", "comment on this diff block", ordinal)
    .action(add);
  writing("import", "add many comments, all or none")
    .argument("<file>", "a JSON array of {path, line?, endLine?, side?, body}, paths from the root; - for stdin")
    .action(importComments);
  withJson(comment.command("list [path]"))
    .description("list all threads, or a file's or a folder's")
    .option("--stale", "only stale ones")
    .option("--archived", "include the archive")
    .option("--pr [number]", "those of a pull request that was loaded")
    .option("--colleagues", "with --json, also those from a pull request, whose author kind is `colleague`")
    .action(list);
  wording("reply <id> <body>", "reply to a thread; BODY - reads stdin").action(reply);
  wording("edit <id> <body>", "reword a comment or a reply; BODY - reads stdin").action(edit);
  writing("resolve <id>", "mark a thread resolved").action(resolve);
  writing("reopen <id>", "reopen a resolved thread").action(reopen);
  writing("delete <id>", "delete a thread or a reply").action(remove);
  writing("clear [path]", "delete all threads, or one file's")
    .option("--stale", "only stale ones that have been delivered")
    .action(clear);
  writing("undo", "bring back what was last deleted or cleared").action(undo);
}
