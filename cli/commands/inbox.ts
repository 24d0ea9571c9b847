import { isatty } from "node:tty";
import type { Command } from "commander";
import { agentsLabel, waitingLabel, waitLabel, worktreeLabel } from "../../shared/inbox/labels.ts";
import type { InboxRow } from "../../shared/inbox/rows.ts";
import { inboxRows, inRepositoryOf, isWaiting } from "../../shared/inbox/rows.ts";
import { rootAround } from "../../shared/places.ts";
import { table } from "../format/table.ts";
import { withJson } from "../options.ts";
import type { JsonOption } from "../output.ts";
import { print, report } from "../output.ts";
import { repositoryRoot } from "../root.ts";

interface InboxOptions extends JsonOption {
  count?: boolean;
  here?: boolean;
}

const jsonOf = ({ root, name, branch, needs, since, agents, plans, unread, unviewed, problem }: InboxRow) => ({
  ...{ root, repository: name, branch, needs, agents, problem },
  waitingSince: since === undefined ? undefined : new Date(since).toISOString(),
  waitingPlans: plans.length,
  unreadReplies: unread.length,
  unviewedFiles: unviewed?.files,
});

function linesOf(rows: InboxRow[]): string[] {
  if (rows.length === 0) return ["No worktree has a review or an agent yet"];
  return table(
    rows.map((row) => [
      isWaiting(row) ? row.needs : "",
      waitLabel(row),
      worktreeLabel(row),
      waitingLabel(row),
      agentsLabel(row),
      row.root,
    ]),
  );
}

async function inbox(options: InboxOptions): Promise<void> {
  const root = options.here ? repositoryRoot() : rootAround(".");
  if (!options.json && !options.count && isatty(0) && isatty(1))
    return (await import("../terminal.ts")).openInbox(root, options.here);
  const rows = inboxRows().filter(root && options.here ? inRepositoryOf(root) : () => true);
  if (options.count) await print(String(rows.filter(isWaiting).length));
  else await report(options, rows.map(jsonOf), () => linesOf(rows));
}

export function addInboxCommand(program: Command): void {
  withJson(program.command("inbox"))
    .summary("list every worktree, those that wait for you first")
    .description(
      "List every worktree with a review or an agent, those that wait for you first. In a terminal, work through them. It starts no server.",
    )
    .option("--count", "print only how many wait, for a prompt or a status line")
    .option("--here", "only the worktrees of this repository")
    .action(inbox);
}
