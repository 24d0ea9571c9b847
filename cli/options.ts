import { type Command, InvalidArgumentError, Option } from "commander";
import type { Client } from "../shared/client/client.ts";
import { Failure } from "../shared/errors.ts";
import { LIMITS } from "../shared/limits.ts";
import type { Scope } from "../shared/protocol/index.ts";
import { loadComparison, pathInComparison } from "./compare.ts";
import { connect, typedPath } from "./connection.ts";
import { inputName, readBytes } from "./input.ts";
import { UsageError } from "./output.ts";
import { repositoryRoot, rootOrFolder } from "./root.ts";

export interface ScopeOptions {
  staged?: boolean;
  unstaged?: boolean;
  branch?: string | true;
  commit?: string;
  patchFile?: string;
  compare?: string[];
  sinceLook?: boolean;
  sincePlan?: boolean;
  round?: boolean;
  turn?: string | true;
  pr?: string | true;
}

const SCOPE_FLAGS: [flags: string, description: string][] = [
  ["--staged", "the index against HEAD"],
  ["--unstaged", "the working tree against the index"],
  ["--branch [base]", "all since the merge base with BASE (default: detected)"],
  ["--commit <rev>", "one commit, or a range REV..REV"],
  ["--patch-file <file>", "a patch from a file, or from stdin with -"],
  ["--compare <old> <new>", "two files or two folders"],
  ["--since-look", "what changed since you viewed files or sent the review"],
  ["--since-plan", "what changed since the plan was approved"],
  ["--round", "what changed since you sent the review"],
  ["--turn [number]", "an agent's last turn, turn N, or the turns N..M"],
  ["--pr [number]", "a pull request as `lookover pr` last loaded it"],
];

const SCOPE_HEADING = "Scope (default: the working tree against HEAD):";

/** For the top page of the help, where the default command's own options would not show. */
export function scopeHelp(): string {
  const width = Math.max(...SCOPE_FLAGS.map(([flags]) => flags.length));
  return [SCOPE_HEADING, ...SCOPE_FLAGS.map(([flags, description]) => `  ${flags.padEnd(width)}  ${description}`)].join(
    "\n",
  );
}

export function withScope(command: Command): Command {
  const options = SCOPE_FLAGS.map(([flags, description]) => new Option(flags, description));
  for (const option of options) {
    if (option.name() === "compare") option.argParser((path, earlier: string[] = []) => [...earlier, path]);
    const others = options.filter((other) => other !== option).map((other) => other.attributeName());
    command.addOption(option.conflicts(others).helpGroup(SCOPE_HEADING));
  }
  return command;
}

export function givenScopeOption(command: Command): string | undefined {
  const isGiven = (option: Option): boolean => command.getOptionValue(option.attributeName()) !== undefined;
  return command.options.find((option) => option.helpGroupHeading === SCOPE_HEADING && isGiven(option))?.long;
}

function turnScope(typed: string | true): Scope {
  if (typed === true) return { kind: "turn" };
  const [, first, last] = /^([1-9]\d{0,8})(?:(?:\.\.|-)([1-9]\d{0,8}))?$/.exec(typed) ?? [];
  if (!first)
    throw new UsageError(`--turn takes a number or a run such as 2..4, not '${typed}'; \`lookover turns\` lists them`);
  return { kind: "turn", number: Number(first), through: last ? Number(last) : undefined };
}

export async function loadedPull(client: Client, number: string | true): Promise<Scope> {
  const found = (await client.request("pull/list", {})).find(
    ({ pull }) => number === true || [`${pull.number}`, pull.url].includes(number),
  );
  if (found) return found.scope;
  throw new Failure("not-found", "that pull request is not loaded here; open it with `lookover pr` first");
}

export function withJson(command: Command): Command {
  return command.option("--json", "print JSON");
}

/** A patch and a comparison need no repository. */
export const isLoadedScope = ({ patchFile, compare }: ScopeOptions): boolean => (patchFile ?? compare) !== undefined;

export const rootFor = (options: ScopeOptions): string => (isLoadedScope(options) ? rootOrFolder() : repositoryRoot());

/** A client for a command that takes a scope. */
export const connectFor = (options: ScopeOptions & { agent?: string }): Promise<Client> =>
  connect(options.agent, isLoadedScope(options) ? rootOrFolder() : undefined);

export function pathInScope(client: Client, { compare }: ScopeOptions, typed: string): string {
  return compare ? pathInComparison(client, compare, typed) : typedPath(client, typed);
}

export async function chosenScope(client: Client, options: ScopeOptions): Promise<Scope> {
  if (options.staged) return { kind: "staged" };
  if (options.unstaged) return { kind: "unstaged" };
  if (options.sinceLook) return { kind: "since-look" };
  if (options.sincePlan) return { kind: "since-plan" };
  if (options.round) return { kind: "round" };
  if (options.turn !== undefined) return turnScope(options.turn);
  if (options.pr !== undefined) return loadedPull(client, options.pr);
  if (options.commit !== undefined) return { kind: "commit", revision: options.commit };
  if (options.branch !== undefined)
    return { kind: "branch", base: options.branch === true ? undefined : options.branch };
  if (options.compare) return loadComparison(client, options.compare);
  if (options.patchFile === undefined) return { kind: "worktree" };
  // A patch quotes files in any encoding, so bytes that are not UTF-8 are no error here.
  const text = new TextDecoder().decode(await readBytes(options.patchFile, LIMITS.messageBytes, "a patch"));
  return (await client.request("patch/load", { text, name: inputName(options.patchFile) })).scope;
}

export function ordinal(text: string): number {
  if (!/^[1-9]\d{0,8}$/.test(text)) throw new InvalidArgumentError("Give a whole number, from 1.");
  return Number(text);
}

export function secondsAsMs(text: string): number {
  if (!/^\d+(\.\d+)?$/.test(text)) throw new InvalidArgumentError("Give a number of seconds.");
  return Number(text) * 1000;
}

export function lineRange(text: string): { line: number; endLine?: number } {
  const [, line, endLine] = /^(\d+)(?:-(\d+))?$/.exec(text) ?? [];
  if (line === undefined) throw new InvalidArgumentError("Give LINE or LINE-END.");
  return { line: Number(line), endLine: endLine === undefined ? undefined : Number(endLine) };
}
