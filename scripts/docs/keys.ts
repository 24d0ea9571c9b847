import { COMMAND_GROUPS } from "../../tui/commands/table.ts";
import { code, paragraphs, table } from "./markdown.ts";

export function keyReference(): string {
  const sections = COMMAND_GROUPS.map(({ title, commands }) => {
    const rows = commands.map((command) => [command.keys.map(code).join(" "), command.title, code(command.name)]);
    return paragraphs(`## ${title}`, table(["Keys", "What it does", "Name"], rows));
  });
  return paragraphs(...sections);
}
