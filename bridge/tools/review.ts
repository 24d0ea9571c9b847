import * as z from "zod";
import { waitForVerdict } from "../../shared/client/waiting.ts";
import { Failure } from "../../shared/errors.ts";
import { changeLabel, placeLabel, STATUS_MARKS } from "../../shared/labels.ts";
import { pathInWorktree } from "../../shared/places.ts";
import type { Selection } from "../../shared/protocol/index.ts";
import { flagLines, roundLines, turnLines } from "../../shared/reading/text.ts";
import { plural } from "../../shared/text/lines.ts";
import { visibleLine } from "../../shared/text/visible.ts";
import { fileReport, pageOf } from "./file-report.ts";
import { defineTool, handOver, type ToolCall } from "./tool.ts";

const ACTION_HELP = {
  current: "the review's context: the user's selection, open comments, changed files, the plan",
  summary: "the same",
  file: "one file's diff blocks (default: the selected file); includePatch gives the raw patch",
  navigate: "move the user's cursor to path, block or line, or by direction",
  reload: "read the diff again and return the context",
  comment_add: "add body on path, at line (to endLine) or block; without a path, at the user's selection",
  comment_list: "whole threads: all, one path's, one id, or staleOnly",
  comment_reply: "reply to thread id with body",
  comment_resolve: "resolve thread id, with an optional last reply in body",
  comment_clear: "delete all threads, one path's, or staleOnly",
  turns: "the recorded turns, the latest first; with turn, the files that it changed",
  flags: "changes that may weaken a check, such as a skipped test; with turn, only that turn's",
  round: "since the user sent the review: which threads you changed, and the changes that nobody asked for",
  wait: "wait until the user sends the review (approve or request changes)",
};
type Action = keyof typeof ACTION_HELP;

const count = z.number().int().min(1).max(1_000_000_000).optional();

const Input = z.object({
  action: z.enum(Object.keys(ACTION_HELP) as [Action, ...Action[]]),
  path: z.string().optional().describe("A file, relative to the repository's root"),
  line: count.describe("Counts from 1"),
  endLine: count.describe("The last line of a range"),
  side: z.enum(["old", "new"]).optional().describe("The side of the diff that lines count in; default new"),
  block: count.describe("A diff block of the file, counting from 1"),
  body: z.string().optional().describe("Markdown. A ```suggestion fence proposes replacement lines"),
  id: z.string().optional().describe("A thread's id"),
  direction: z.enum(["next-file", "previous-file", "next-block", "previous-block"]).optional(),
  staleOnly: z.boolean().optional(),
  includePatch: z.boolean().optional(),
  turn: count.describe("A turn's number, for turns, flags and file"),
  page: count.describe("For a long answer"),
});
type Args = z.infer<typeof Input>;

function needed(args: Args, name: "id" | "body"): string {
  const value = args[name];
  if (value === undefined) throw new Failure("invalid", `${args.action} needs \`${name}\``);
  return value;
}

/** The named file in the scope that the person is looking at, or else their selection. */
async function target({ path, turn }: Args, { client }: ToolCall): Promise<Selection> {
  if (path !== undefined && turn) return { scope: { kind: "turn", number: turn }, path };
  const selection = await client.request("view/selection", {});
  if (path !== undefined) return { scope: selection?.scope ?? { kind: "worktree" }, path };
  if (selection) return selection;
  throw new Failure("invalid", "nothing is selected in the review; give `path`");
}

async function context(_: Args, call: ToolCall): Promise<string> {
  return handOver(await call.client.request("context/get", { session: call.session }), call);
}

const ACTIONS: Record<Action, (args: Args, call: ToolCall) => Promise<string>> = {
  current: context,
  summary: context,
  async reload(args, call) {
    await call.client.request("review/reload", {});
    return context(args, call);
  },
  async file(args, call) {
    const { scope, path } = await target(args, call);
    const { includePatch } = args;
    return fileReport(
      await call.client.request("review/file", { scope, path, includePatch, force: includePatch }),
      args.page ?? 1,
    );
  },
  async navigate({ path, block, line, side, direction }, { client }) {
    const { selection, moved } = await client.request("view/navigate", { path, block, line, side, direction });
    const place = visibleLine(placeLabel(selection) + (selection.block ? `, diff block ${selection.block}` : ""));
    return moved ? `Selected ${place}.` : `The user is typing, so their cursor was not moved to ${place}.`;
  },
  async comment_add(args, call) {
    const body = needed(args, "body");
    const { line, endLine, side, block } = args;
    const { scope, path, block: _, ...selected } = await target(args, call);
    // Lines that an agent names count in the files as they are, whatever the person is looking at.
    const named = { scope: block === undefined ? undefined : scope, line, endLine, side, block };
    const place =
      args.path === undefined && (line ?? block) === undefined ? { scope, path, ...selected } : { path, ...named };
    const thread = await call.client.request("thread/add", { place, body });
    return visibleLine(`Added comment ${thread.id} on ${placeLabel(thread)}.`);
  },
  async comment_list({ id, path, staleOnly, page }, call) {
    return handOver(
      await call.client.request("context/threads", { session: call.session, id, path, staleOnly, page }),
      call,
    );
  },
  async comment_reply(args, { client }) {
    const thread = await client.request("thread/reply", { id: needed(args, "id"), body: needed(args, "body") });
    return `Replied to ${thread.id}.`;
  },
  async comment_resolve(args, { client }) {
    const id = needed(args, "id");
    if (args.body !== undefined) await client.request("thread/reply", { id, body: args.body });
    return `Resolved ${(await client.request("thread/resolve", { id, resolved: true })).id}.`;
  },
  async comment_clear({ id, path, staleOnly }, { client }) {
    // Without this, a call meant for one thread would clear them all.
    if (id !== undefined)
      throw new Failure("invalid", "comment_clear takes no `id`; use comment_resolve for one thread");
    const { count, spared } = await client.request("thread/clear", { path, staleOnly });
    return `Cleared ${plural(count, "thread")}.${spared ? ` Kept ${spared} not yet delivered; comment_list shows them.` : ""}`;
  },
  async turns({ turn, page = 1 }, { client }) {
    if (!turn) return pageOf(turnLines((await client.request("turn/list", {})).reverse()).join("\n"), page);
    const { scopeLabel, files } = await client.request("review/snapshot", { scope: { kind: "turn", number: turn } });
    const lines = files.map((file) => `${STATUS_MARKS[file.status]} ${file.path}  ${changeLabel(file)}`);
    return pageOf([scopeLabel, ...(lines.length > 0 ? lines : ["No changes"])].map(visibleLine).join("\n"), page);
  },
  async flags({ turn, page = 1 }, { client }) {
    const found = await client.request("flag/list", { scope: turn ? { kind: "turn", number: turn } : undefined });
    return pageOf(flagLines(found).join("\n"), page);
  },
  async round({ page = 1 }, { client }) {
    return pageOf(roundLines(await client.request("round/get", {})).join("\n"), page);
  },
  async wait(_, call) {
    const sent = await waitForVerdict(call.client, call);
    return sent ? handOver(sent, call) : "The user has not sent the review yet. Call wait again to go on waiting.";
  },
};

export const reviewTool = defineTool({
  name: "review",
  title: "Code review",
  description: [
    "The live review of your changes, which the user reads and comments on. It never edits, stages or reverts files. Actions:",
    ...Object.entries(ACTION_HELP).map(([action, help]) => `- ${action}: ${help}`),
  ].join("\n"),
  input: Input,
  readOnly: false,
  run(args, call) {
    const { root } = call.client.places;
    return ACTIONS[args.action]({ ...args, path: args.path && pathInWorktree(root, root, args.path) }, call);
  },
});
