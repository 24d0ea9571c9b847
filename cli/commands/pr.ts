import { isatty } from "node:tty";
import { Argument, type Command } from "commander";
import type { Client } from "../../shared/client/client.ts";
import { Failure } from "../../shared/errors.ts";
import type { PostVerdict } from "../../shared/forge/forge.ts";
import type { Outgoing } from "../../shared/protocol/index.ts";
import type { PostChoice, PostPreview } from "../../shared/pulls/preview.ts";
import { descriptionOf, loadedText, POST_VERDICT_LABELS, refuseVerdict } from "../../shared/pulls/preview.ts";
import type { PullRequests } from "../../shared/pulls/pull-requests.ts";
import { commitLines } from "../../shared/reading/text.ts";
import { plural } from "../../shared/text/lines.ts";
import { visibleLine } from "../../shared/text/visible.ts";
import { connect, shellAgent } from "../connection.ts";
import { statusLines } from "../format/diff.ts";
import { table } from "../format/table.ts";
import { threadLines } from "../format/threads.ts";
import { requireTerminal } from "../input.ts";
import { withJson } from "../options.ts";
import type { JsonOption } from "../output.ts";
import { indented, print, report, UsageError } from "../output.ts";
import { repositoryRoot } from "../root.ts";

async function connectAsPerson(): Promise<{ client: Client; pulls: PullRequests }> {
  if (shellAgent() !== undefined)
    throw new Failure("forbidden", "pull requests are for the person; ask them to hand you a thread in Lookover");
  const client = await connect(undefined, repositoryRoot(), { colleagues: true });
  const { PullRequests } = await import("../../shared/pulls/pull-requests.ts");
  return { client, pulls: new PullRequests(client) };
}

async function listWaiting(pulls: PullRequests, options: JsonOption): Promise<void> {
  const waiting = await pulls.forge.waitingForReview();
  await report(options, waiting, () =>
    waiting.length === 0
      ? "This branch has no pull request, and none waits for your review; name one by its number"
      : [
          "Waiting for your review; open one with `lookover pr NUMBER`:",
          ...table(waiting.map(({ number, title, author }) => [`  ${number}`, title, author])),
        ],
  );
}

async function open(name: string | undefined, options: JsonOption): Promise<void> {
  const { client, pulls } = await connectAsPerson();
  const url = await pulls.forge.find(name);
  if (!url) return listWaiting(pulls, options);
  const { pull, scope } = await pulls.load(url);
  if (isatty(0) && isatty(1) && !options.json) {
    client.close();
    return (await import("../terminal.ts")).openTerminal(client.places.root, () => scope);
  }
  const [snapshot, threads, commits] = await Promise.all([
    client.request("review/snapshot", { scope }),
    client.request("thread/list", { scope }),
    client.request("commit/list", { scope }),
  ]);
  const files = snapshot.files.map(({ stamp: _, ...file }) => file);
  await report(options, { ...pull, commits: commits.commits, files, threads }, () => [
    visibleLine(`#${pull.number}  ${pull.title}  (${pull.author}, ${pull.state})`),
    ...indented(descriptionOf(pull), "    "),
    "",
    ...commitLines(commits),
    "",
    ...statusLines({ snapshot, threads, plans: [], coverage: null }),
    ...threads.flatMap((thread) => ["", ...threadLines(thread)]),
  ]);
}

async function pull(name: string | undefined, options: JsonOption): Promise<void> {
  const { pulls } = await connectAsPerson();
  const loaded = await pulls.load(await pulls.require(name), { toWorkingTree: true });
  const { threads, open, added } = loaded;
  await report(options, { ...loaded.pull, threads, open, added }, () => [
    loadedText(loaded),
    ...(open ? ["No agent sees one until you hand it over: N in the review, or `lookover pr hand`."] : []),
  ]);
}

async function hand(ids: string[], options: { hold?: boolean }): Promise<void> {
  requireTerminal("handing a colleague's thread to an agent");
  const { client } = await connectAsPerson();
  const { count } = await client.request("pull/handOver", {
    ids: ids.length > 0 ? ids : undefined,
    when: options.hold ? "on-send" : "now",
  });
  if (count === 0) return print("No open thread is left to hand over; `lookover pr pull` brings new ones.");
  const { delivery } = await client.request("session/list", {});
  await print(
    visibleLine(
      `Handed over ${plural(count, "thread")}. ${options.hold ? "They go with the review." : (delivery?.text ?? "")}`.trimEnd(),
    ),
  );
}

interface PushOptions {
  pr?: string;
  dryRun?: boolean;
  include?: string[];
  exclude?: string[];
}

function chosenItems(items: Outgoing[], { include = [], exclude = [] }: PushOptions): Outgoing[] {
  return items.filter(({ id, isDefault }) => (isDefault || include.includes(id)) && !exclude.includes(id));
}

function previewLines({ pull, items }: PostPreview, choice: PostChoice): string[] {
  const itemLines = ({ id, label, text }: Outgoing): string[] => [
    visibleLine(`  ${id}  ${label}`),
    ...(text ? indented(text, "      ") : []),
  ];
  const left = items.filter((item) => !choice.items.includes(item));
  return [
    visibleLine(`To ${pull.url} (${pull.title}): ${POST_VERDICT_LABELS[choice.verdict]}`),
    ...(choice.summary ? indented(choice.summary, "      ") : []),
    ...choice.items.flatMap(itemLines),
    ...(left.length > 0
      ? [
          "Left out, unless you name them with --include:",
          ...left.map(({ id, label }) => visibleLine(`  ${id}  ${label}`)),
        ]
      : []),
  ];
}

async function push(verdict: PostVerdict, summary = "", options: PushOptions = {}): Promise<void> {
  if (!options.dryRun) requireTerminal("posting to a pull request");
  const { client, pulls } = await connectAsPerson();
  const preview = await pulls.preview(await (options.pr ? pulls.require(options.pr) : pulls.toPush()));
  refuseVerdict(preview, verdict);
  // A mistyped --exclude would post the very thing that it was meant to keep back.
  const unknown = options.exclude?.find((id) => !preview.items.some((item) => item.id === id));
  if (unknown) throw new UsageError(`${unknown} is not among what would be posted; see --dry-run`);
  if (summary.split(",").every((word) => preview.items.some(({ id }) => id === word)))
    throw new UsageError(`${summary} would be posted as the summary; to name several entries, join them with commas`);
  const choice = { verdict, summary, items: chosenItems(preview.items, options) };
  await print(previewLines(preview, choice));
  await print(options.dryRun ? "Nothing was posted." : await pulls.post(preview, choice));
  client.close();
}

export function addPullRequestCommands(program: Command): void {
  const ids = (typed: string, earlier: string[] = []): string[] => [...earlier, ...typed.split(",")];
  const pr = program.command("pr").description("read a GitHub pull request, bring its threads here, and post a review");
  withJson(pr.command("open [number-or-url]", { isDefault: true }))
    .description(
      "open a pull request without checking it out; with no name this branch's, or else list those that wait for you",
    )
    .action(open);
  withJson(pr.command("pull [number-or-url]"))
    .description("bring the threads of this branch's pull request on to the working tree")
    .action(pull);
  pr.command("hand [ids...]")
    .description("hand those threads, or all open ones, to the agent and wake it (needs a terminal)")
    .option("--hold", "keep them until the review is sent")
    .action(hand);
  pr.command("push")
    .description("post one review, with your replies and resolutions (needs a terminal)")
    .addArgument(new Argument("<verdict>").choices(["comment", "approve", "request-changes"]))
    .argument("[summary]")
    .option("--dry-run", "only show what would be posted")
    .option("--pr <number-or-url>", "which one (default: the one with something to post, or else the last one opened)")
    .option("--include <ids>", "also post these, as in c1.2,c3, which an agent wrote or which were written to one", ids)
    .option("--exclude <ids>", "keep these back, as in c1,c2", ids)
    .action(push);
}
