import { Argument, type Command, Option } from "commander";
import { waitForVerdict } from "../../shared/client/waiting.ts";
import { Failure } from "../../shared/errors.ts";
import { openingCommand, openPane } from "../../shared/panes/panes.ts";
import type { SentReview, SurfaceKind } from "../../shared/protocol/index.ts";
import { reviewAsMarkdown } from "../../shared/review-markdown.ts";
import { plural } from "../../shared/text/lines.ts";
import { visibleLine } from "../../shared/text/visible.ts";
import { connect, shellSession } from "../connection.ts";
import { requireTerminal } from "../input.ts";
import {
  chosenScope,
  connectFor,
  ordinal,
  pathInScope,
  type ScopeOptions,
  secondsAsMs,
  withJson,
  withScope,
} from "../options.ts";
import { type JsonOption, print, report } from "../output.ts";

const SURFACE_NAMES: Record<SurfaceKind, string> = { terminal: "a terminal", vscode: "VS Code", editor: "your editor" };

async function open(): Promise<void> {
  const client = await connect();
  const { root } = client.places;
  const raised = await client.request("view/raise", {});
  if (raised) return print(`The review is open in ${SURFACE_NAMES[raised.kind]}.`);
  const multiplexer = await openPane(root);
  await print(
    multiplexer
      ? `Opened the review in ${/^[aeiou]/.test(multiplexer) ? "an" : "a"} ${multiplexer} pane.`
      : `Run this in another terminal: ${openingCommand(root)}`,
  );
}

async function viewed(paths: string[], options: ScopeOptions & { undo?: boolean; block?: number }): Promise<void> {
  const client = await connectFor(options);
  const scope = await chosenScope(client, options);
  const marks = paths.map((path) => ({
    scope,
    path: pathInScope(client, options, path),
    viewed: !options.undo,
    block: options.block,
  }));
  // A mistyped path is refused before any mark changes.
  for (const { path } of marks) await client.request("review/file", { scope, path });
  for (const mark of marks) await client.request("review/markViewed", mark);
  await print(
    `Marked ${options.block ? `block ${options.block} of ` : ""}${plural(paths.length, "file")} ${options.undo ? "not viewed" : "viewed"}`,
  );
}

async function send(
  verdict: SentReview["verdict"],
  summary: string | undefined,
  options: JsonOption & { to?: string },
): Promise<void> {
  requireTerminal("sending the review");
  const sent = await (await connect()).request("verdict/send", { verdict, summary, to: options.to });
  await report(options, sent, () => visibleLine(sent.delivery?.text ?? "The agent has the review."));
}

async function wait(options: JsonOption & { timeout?: number }): Promise<void> {
  const client = await connect();
  const sent = await waitForVerdict(client, { session: shellSession(), waitMs: options.timeout });
  if (!sent) throw new Failure("unavailable", "the review was not sent in time; run `lookover wait` again");
  await report(options, { ...sent.review, text: sent.text }, () => sent.text);
  await client.request("context/delivered", { receipt: sent.receipt });
}

async function exportReview(options: { format: string; archived?: boolean }): Promise<void> {
  const threads = await (await connect()).request("thread/list", { includeArchived: options.archived });
  await report({ json: options.format === "json" }, threads, () => reviewAsMarkdown(threads));
}

export function addRoundCommands(program: Command): void {
  program.command("open").description("show an open review, or open one in a pane beside this one").action(open);
  withScope(program.command("viewed <paths...>"))
    .description("mark files viewed until they change")
    .option("--block <n>", "only this diff block", ordinal)
    .option("--undo", "take the marks away")
    .action(viewed);
  withJson(program.command("send"))
    .description("send the review to an agent session, and wake it (needs a terminal)")
    .addArgument(new Argument("<verdict>").choices(["approve", "request-changes"]))
    .argument("[summary]")
    .option("--to <session>", "an id from `lookover agents`, an agent's name, or all")
    .action(send);
  withJson(program.command("wait"))
    .description("wait until the person sends the review, and print it")
    .option("--timeout <seconds>", "give up after this long", secondsAsMs)
    .action(wait);
  program
    .command("export")
    .description("print every thread; `comment import` reads the JSON back")
    .addOption(new Option("--format <format>", "the format").choices(["markdown", "json"]).default("markdown"))
    .addOption(new Option("--json", "the same as --format json").implies({ format: "json" }))
    .option("--archived", "include the archive")
    .action(exportReview);
}
