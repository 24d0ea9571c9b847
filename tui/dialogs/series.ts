// The lists of commits and of turns.
import { agentLabel } from "../../shared/plan/labels.ts";
import type { Commit, Scope, Turn } from "../../shared/protocol/index.ts";
import { statsLabel } from "../../shared/reading/text.ts";
import { plural } from "../../shared/text/lines.ts";
import { messageTextRows } from "../diff/rows/intro.ts";
import type { Needs } from "../diff/view/context.ts";
import { type Row, span } from "../draw/text.ts";
import { sameScope } from "../model/review.ts";
import { type Choice, Picker } from "../widgets/picker.ts";
import type { DialogHost } from "../widgets/ui.ts";

type Host = DialogHost & Needs<"client" | "review" | "viewer">;

const lead = ({ review }: Host, scope: Scope, name: string): Row => [
  span(sameScope(scope, review.scope) ? "● " : "  ", "accent"),
  span(`${name}  `, "faint"),
];

export async function listCommits(host: Host): Promise<void> {
  const { label, commits, earlier } = await host.client.request("commit/list", { scope: host.review.wholeScope });
  const choiceOf = ({ id, subject, message, author, scope }: Commit): Choice => ({
    text: subject,
    also: `${id} ${author} ${message}`,
    before: lead(host, scope, id.slice(0, 7)),
    aside: [span(author, "faint")],
    preview: (width) => messageTextRows(message, width),
    pick: () => host.viewer.openFromStart(scope),
  });
  host.open(
    new Picker(host, {
      title: `Commits · ${label}${earlier ? ` · ${plural(earlier, "earlier one")} not listed` : ""}`,
      placeholder: "Type words from a message, or an author",
      empty: `This branch has no commits of its own. ${host.keymap.press("scope")} takes any commit or range.`,
      verb: "read it",
      choices: commits.map(choiceOf),
    }),
  );
}

export async function listTurns(host: Host): Promise<void> {
  const turns = await host.client.request("turn/list", {});
  const digits = `${turns.at(-1)?.number}`.length;
  const choiceOf = ({ number, title, prompt, agent, stats, endedAt, caveat, scope }: Turn): Choice => ({
    text: title,
    also: `${number} ${agent} ${prompt}`,
    before: lead(host, scope, `${number}`.padStart(digits)),
    aside: [span(endedAt ? "" : "running · ", "agent"), span(`${agentLabel(agent)} · ${statsLabel(stats)}`, "faint")],
    preview: (width) => [...(caveat ? [[span(caveat, "warning")]] : []), ...messageTextRows(prompt || title, width)],
    pick: () => host.viewer.openFromStart(scope),
  });
  const typed = (query: string): Choice[] => {
    const [, first, last] = /^([1-9]\d{0,8})(?:\.\.|-)([1-9]\d{0,8})$/.exec(query) ?? [];
    const pick = (): Promise<void> =>
      host.viewer.openFromStart({ kind: "turn", number: Number(first), through: Number(last) });
    return first ? [{ text: `Turns ${first} to ${last}, as one change`, isExact: true, pick }] : [];
  };
  host.open(
    new Picker(host, {
      title: "Turns, the latest first",
      placeholder: "Type words from a prompt, or a run such as 2..4",
      empty: "No turn is recorded in this worktree yet. An agent's next prompt starts one.",
      verb: "read it",
      staysOnFailure: true,
      choices: turns.toReversed().map(choiceOf),
      typed,
    }),
  );
}
