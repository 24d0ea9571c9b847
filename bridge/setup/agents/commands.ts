// The commands that open the review, in the agents' forms.
import { join } from "node:path";
import { OPEN_COMMANDS, OPEN_DESCRIPTION } from "../../hooks/open-command.ts";
import type { FileEdit } from "../files/edit.ts";
import { OWN_MARK, ownFile } from "../files/own.ts";
import { commandLine } from "./entries.ts";

/** For a command that a hook runs. The model reads this only where the hook did not. */
export const openByModel = (): string =>
  `Run \`${commandLine("open")}\` outside the sandbox, and tell the user what it printed.\n`;

const openInShell = (): string => `!\`${commandLine("open")}\`

That is what \`lookover open\` printed. Repeat it to the user, and do nothing else.
`;

/** Claude Code and OpenCode both have a `/diff` of their own. */
export const MARKDOWN_COMMANDS = OPEN_COMMANDS.filter((name) => name !== "diff");

/** Claude Code and OpenCode read the same Markdown. */
export function markdownCommands(folder: string, moreSettings: string[] = [], body = openInShell()): FileEdit[] {
  const content = `---
# ${OWN_MARK}
${[`description: ${OPEN_DESCRIPTION}`, ...moreSettings].join("\n")}
---
${body}`;
  return MARKDOWN_COMMANDS.map((name) => ownFile(join(folder, "commands", `${name}.md`), content));
}
