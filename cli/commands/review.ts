import { existsSync, statSync } from "node:fs";
import { isatty } from "node:tty";
import type { Command } from "commander";
import { NOT_READY } from "../../shared/client/server-process.ts";
import { nearestName } from "../../shared/text/nearest.ts";
import { shellWord } from "../../shared/text/shell.ts";
import { within } from "../../shared/within.ts";
import { connect, shellSession } from "../connection.ts";
import { fileLines, statusLines } from "../format/diff.ts";
import {
  chosenScope,
  connectFor,
  isLoadedScope,
  pathInScope,
  type ScopeOptions,
  withJson,
  withScope,
} from "../options.ts";
import { type JsonOption, print, report, UsageError, write } from "../output.ts";
import { patchBytes } from "../patch-bytes.ts";
import { repositoryRoot, rootOrFolder } from "../root.ts";

const LIKE_A_REVISION = /^HEAD|[~^]|\.\.|^[\da-f]{7,}$/;

interface FileOptions extends ScopeOptions, JsonOption {
  patch?: boolean;
  ignoreWhitespace?: boolean;
  force?: boolean;
}

const STATUS_PATIENCE_SECONDS = 10;

const rootFor = (options: ScopeOptions): string => (isLoadedScope(options) ? rootOrFolder() : repositoryRoot());

async function status(options: ScopeOptions & JsonOption): Promise<void> {
  const client = await connect(undefined, rootFor(options));
  const reading = client.request("review/snapshot", { scope: await chosenScope(client, options) });
  const snapshot = await within(STATUS_PATIENCE_SECONDS, reading, NOT_READY);
  const [selection, threads, plans, coverage] = await Promise.all([
    client.request("view/selection", { live: true }),
    client.request("thread/list", { live: true }),
    client.request("plan/list", {}),
    client.request("plan/coverage", { live: true }),
  ]);
  const { root, scope, scopeLabel, branch, head, stats, files, skipped, unlisted } = snapshot;
  const json = {
    ...{ root, scope: scope.kind, scopeLabel, branch, head, stats, skipped, unlisted },
    files: files.map(({ stamp: _, ...file }) => file),
    selection: selection ? { ...selection, scope: selection.scope.kind } : undefined,
    planCoverage: coverage ?? undefined,
  };
  await report(options, json, () => statusLines({ snapshot, threads, plans, coverage }));
}

async function file(path: string, options: FileOptions): Promise<void> {
  const client = await connectFor(options);
  const scope = await chosenScope(client, options);
  const { stamp: _, ...diff } = await client.request("review/file", {
    scope,
    path: pathInScope(client, options, path),
    includePatch: options.patch,
    ignoreWhitespace: options.ignoreWhitespace,
    force: options.force,
  });
  // A program that reads the patch needs every byte. A terminal must not get those that act on it.
  if (diff.patch && !options.json && !isatty(1)) return write(await patchBytes(client, scope, diff.path, diff.patch));
  await report(options, diff, () => (options.patch && !diff.tooLarge ? (diff.patch ?? "") : fileLines(diff)));
}

async function context(): Promise<void> {
  const client = await connect();
  const session = shellSession();
  const { text, receipt } = await client.request("context/get", { session });
  await print(text);
  if (session) await client.request("context/delivered", { receipt });
}

/** People type a path or a revision here, as they would after `git diff`. */
function adviceFor(word: string, commands: readonly Command[]): string {
  if (existsSync(word)) {
    const command = statSync(word).isDirectory() ? "-C" : "file";
    return `did you mean \`lookover ${command} ${shellWord(word)}\`?`;
  }
  if (LIKE_A_REVISION.test(word)) return `did you mean \`lookover --commit ${shellWord(word)}\`?`;
  const meant = nearestName(
    word,
    commands.map((known) => known.name()),
  );
  return meant ? `did you mean '${meant}'?` : "see `lookover --help`";
}

async function review(options: ScopeOptions, command: Command): Promise<void> {
  const [stray] = command.args;
  if (stray !== undefined) {
    throw new UsageError(`unknown command '${stray}'; ${adviceFor(stray, command.parent?.commands ?? [])}`);
  }
  if (!isatty(1) || !(isatty(0) || options.patchFile === "-")) return status(options);
  const { openTerminal } = await import("../terminal.ts");
  await openTerminal(rootFor(options), (client) => chosenScope(client, options));
}

export function addReviewCommands(program: Command): void {
  withScope(program.command("changes", { isDefault: true }))
    .aliases(["diff", "review-changes"])
    .summary("open the review (the default command)")
    .description("Open the review in the terminal. Without a terminal, print the status.")
    .allowExcessArguments()
    .action(review);
  withScope(withJson(program.command("status")))
    .description("list the changed files")
    .action(status);
  withScope(withJson(program.command("file <path>")))
    .description("show one file's diff blocks")
    .option("--patch", "print the raw patch")
    .option("-w, --ignore-whitespace", "hide changes of whitespace alone")
    .option("--force", "load a patch that is over the size limit")
    .action(file);
  program
    .command("pager")
    .description("be git's or jj's pager: a diff opens in the review, and other text passes through")
    .action(async () => (await import("../pager.ts")).runPager());
  program.command("context").description("print the context block that agents get").action(context);
}
