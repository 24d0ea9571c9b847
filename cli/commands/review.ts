import { existsSync, statSync } from "node:fs";
import { isatty } from "node:tty";
import type { Command } from "commander";
import { NOT_READY } from "../../shared/client/server-process.ts";
import { Failure } from "../../shared/errors.ts";
import { rootAround } from "../../shared/places.ts";
import { nearestName } from "../../shared/text/nearest.ts";
import { shellWord } from "../../shared/text/shell.ts";
import { within } from "../../shared/within.ts";
import { connect, shellSession } from "../connection.ts";
import { fileLines, statusLines } from "../format/diff.ts";
import {
  chosenScope,
  connectFor,
  givenScopeOption,
  pathInScope,
  rootFor,
  type ScopeOptions,
  withJson,
  withScope,
} from "../options.ts";
import { type JsonOption, print, report, UsageError, write } from "../output.ts";
import { patchBytes } from "../patch-bytes.ts";
import { gitArguments, withGitArguments } from "../revisions.ts";

const LIKE_A_REVISION = /^HEAD|[~^]|\.\.|^[\da-f]{7,}$/;

interface FileOptions extends ScopeOptions, JsonOption {
  patch?: boolean;
  ignoreWhitespace?: boolean;
  force?: boolean;
}

const STATUS_PATIENCE_SECONDS = 10;

async function status(_: string[], options: ScopeOptions & JsonOption, command: Command): Promise<void> {
  const { scope: named, pathspec } = gitArguments(command);
  const client = await connect(undefined, rootFor(options));
  const reading = client.request("review/snapshot", { scope: named ?? (await chosenScope(client, options)), pathspec });
  const snapshot = await within(STATUS_PATIENCE_SECONDS, reading, NOT_READY);
  const [selection, threads, plans, coverage] = await Promise.all([
    client.request("view/selection", { live: true }),
    client.request("thread/list", { live: true }),
    client.request("plan/list", {}),
    client.request("plan/coverage", { live: true }),
  ]);
  const { root, scope, scopeLabel, branch, head, stats, hidden, files, skipped, unlisted } = snapshot;
  const json = {
    ...{ root, scope: scope.kind, scopeLabel, branch, head, stats, hidden, skipped, unlisted },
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
    includeMoves: options.json,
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

/** A word that is neither a command nor a revision. */
function adviceFor(word: string, commands: readonly Command[]): string | undefined {
  if (existsSync(word)) {
    const command = statSync(word).isDirectory() ? "--" : "file";
    return `did you mean \`lookover ${command} ${shellWord(word)}\`?`;
  }
  const meant = nearestName(
    word,
    commands.map((known) => known.name()),
  );
  return meant && `did you mean '${meant}'?`;
}

async function show(words: string[], options: ScopeOptions, command: Command): Promise<void> {
  if (!isatty(1) || !(isatty(0) || options.patchFile === "-")) return status(words, options, command);
  const { scope, pathspec } = gitArguments(command);
  const { openHere, openTerminal } = await import("../terminal.ts");
  if (!scope && !pathspec && !givenScopeOption(command)) return openHere();
  await openTerminal(rootFor(options), (client) => scope ?? chosenScope(client, options), pathspec);
}

async function review(words: string[], options: ScopeOptions, command: Command): Promise<void> {
  try {
    await show(words, options, command);
  } catch (error) {
    const [word = ""] = words;
    const isUnknown = error instanceof Failure && error.kind === "not-found" && gitArguments(command).scope;
    if (!isUnknown || LIKE_A_REVISION.test(word) || words.length > 1) throw error;
    const advice = adviceFor(word, command.parent?.commands ?? []);
    if (!advice && !rootAround(".")) throw error;
    throw new UsageError(`unknown command or revision '${word}'; ${advice ?? "see `lookover --help`"}`);
  }
}

export function addReviewCommands(program: Command): void {
  withGitArguments(withScope(program.command("changes", { isDefault: true })))
    .aliases(["diff", "review-changes"])
    .summary("open the review (the default command)")
    .description("Open the review in the terminal. Without a terminal, print the status.")
    .action(review);
  withGitArguments(withScope(withJson(program.command("status"))))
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
