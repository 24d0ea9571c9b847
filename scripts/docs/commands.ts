import type { Command, Option } from "commander";
import { commandTree } from "../../cli/program.ts";
import { code, paragraphs, table } from "./markdown.ts";

const isScope = (option: Option): boolean => option.helpGroupHeading?.startsWith("Scope") ?? false;

/** The commands that run something, each with the words that name it. */
export function leafCommands(command: Command = commandTree(), words = "lookover"): [string, Command][] {
  if (command.commands.length === 0) return [[words, command]];
  return command.commands.flatMap((child) => leafCommands(child, `${words} ${child.name()}`));
}

function row([words, command]: [string, Command]): string[] {
  const operands = command.registeredArguments.map((argument) => {
    const name = argument.argChoices?.join("|") ?? argument.name().toUpperCase();
    return argument.required ? name : `[${name}]`;
  });
  const usage = [words.replace("lookover ", ""), ...operands, ...(command.options.some(isScope) ? ["[SCOPE]"] : [])];
  const aliases = command.aliases().length > 0 ? ` (also ${command.aliases().map(code).join(", ")})` : "";
  const options = command.options
    .filter((option) => !isScope(option))
    .map((option) => (option.long === "--json" ? code(option.flags) : `${code(option.flags)}: ${option.description}`));
  return [code(usage.join(" ")), command.description() + aliases, options.join("<br>")];
}

export function commandReference(): string {
  const commands = leafCommands();
  const scopes = commands[0]?.[1].options.filter(isScope) ?? [];
  return paragraphs(
    "## Commands",
    table(["`lookover …`", "What it does", "Options"], commands.map(row)),
    "## Scopes",
    "With none of these, the scope is the working tree against HEAD, untracked files included.",
    table(
      ["SCOPE", "Shows"],
      scopes.map((option) => [code(option.flags), option.description]),
    ),
  );
}
