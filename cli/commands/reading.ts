import type { Command } from "commander";
import { commitLines, flagLines, roundLines, turnLines } from "../../shared/reading/text.ts";
import { connect } from "../connection.ts";
import { chosenScope, ordinal, type ScopeOptions, withJson, withScope } from "../options.ts";
import { type JsonOption, report, tell } from "../output.ts";
import { gitArguments, withGitArguments } from "../revisions.ts";

async function turns(options: JsonOption & { last?: number }): Promise<void> {
  const listed = await (await connect()).request("turn/list", { last: options.last });
  await report(options, listed, () => turnLines(listed));
}

async function round(options: JsonOption): Promise<void> {
  const account = await (await connect()).request("round/get", {});
  await report(options, account ?? { threads: [], unasked: [] }, () => roundLines(account));
}

async function flags(_: string[], options: ScopeOptions & JsonOption, command: Command): Promise<void> {
  const { scope, pathspec } = gitArguments(command);
  const client = await connect();
  const found = await client.request("flag/list", { scope: scope ?? (await chosenScope(client, options)), pathspec });
  if (options.json) for (const path of found.unread) tell(`${path} is too large to examine`);
  await report(
    options,
    found.flags.map(({ stamp: _, ...flag }) => flag),
    () => flagLines(found),
  );
}

async function commits(_: string[], options: ScopeOptions & JsonOption, command: Command): Promise<void> {
  const { scope } = gitArguments(command, { paths: false });
  const client = await connect();
  const listed = await client.request("commit/list", { scope: scope ?? (await chosenScope(client, options)) });
  if (options.json && listed.earlier > 0) tell(`the first ${listed.earlier} commits are not listed`);
  await report(options, listed.commits, () => commitLines(listed));
}

export function addReadingCommands(program: Command): void {
  withJson(program.command("turns"))
    .description("list the agents' turns, each from a prompt to its stop")
    .option("--last <count>", "only the latest", ordinal)
    .action(turns);
  withJson(program.command("round"))
    .description("say what became of each sent thread, and what else changed")
    .action(round);
  withGitArguments(withScope(withJson(program.command("flags"))))
    .description("list the changes that may weaken a check")
    .action(flags);
  withScope(withJson(program.command("commits").argument("[revisions...]", "REV or REV..REV")))
    .description("list the branch's commits, or a range's, with their messages")
    .action(commits);
}
