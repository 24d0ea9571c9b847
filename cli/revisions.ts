// Revisions and paths, as `git diff` takes them.

import { existsSync } from "node:fs";
import { relative } from "node:path";
import type { Command } from "commander";
import { requireRoot } from "../shared/places.ts";
import type { Pathspec, Scope } from "../shared/protocol/index.ts";
import { realPath } from "../shared/system/system.ts";
import { shellWord } from "../shared/text/shell.ts";
import { givenScopeOption } from "./options.ts";
import { UsageError } from "./output.ts";

export function withGitArguments(command: Command): Command {
  return command
    .usage("[options] [REV | REV..REV] [-- PATHSPEC...]")
    .argument("[revisions...]", "REV: from there to the working tree; REV..REV: between two. Paths go after --");
}

function scopeOf(revisions: string[]): Scope | undefined {
  const [first, second, third] = revisions;
  if (third !== undefined) throw new UsageError(`'${third}' is one revision too many; put -- before paths`);
  if (first === undefined) return undefined;
  if (second !== undefined && existsSync(second))
    throw new UsageError(`'${second}' is a path; write \`${shellWord(first)} -- ${shellWord(second)}\``);
  if (second !== undefined) return { kind: "commit", revision: `${first}..${second}` };
  if (first.endsWith("^!")) return { kind: "commit", revision: first.slice(0, -2) };
  return { kind: first.includes("..") ? "commit" : "since-commit", revision: first };
}

/** Commander drops the `--`, so the paths are counted on the command line itself. */
export function gitArguments(command: Command, { paths = true } = {}): { scope?: Scope; pathspec?: Pathspec } {
  const dashes = paths ? process.argv.indexOf("--", 2) : -1;
  const patterns = dashes < 0 ? [] : process.argv.slice(dashes + 1);
  const words = command.args.slice(0, command.args.length - patterns.length);
  const scope = scopeOf(words.at(-1) === "--" ? words.slice(0, -1) : words);
  const option = scope && givenScopeOption(command);
  if (option) throw new UsageError(`'${words[0]}' cannot be used with ${option}; put -- before paths`);
  if (patterns.length === 0) return { scope };
  return { scope, pathspec: { folder: relative(requireRoot("."), realPath(".")), patterns } };
}
