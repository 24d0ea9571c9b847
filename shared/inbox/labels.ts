// The words that every surface uses for the inbox. Names and titles are others' text: make them inert where they are shown.

import { basename } from "node:path";
import { agentLabel } from "../plan/labels.ts";
import { SESSION_STATE_LABELS } from "../sessions/labels.ts";
import { plural } from "../text/lines.ts";
import type { InboxRow } from "./rows.ts";
import { isWaiting } from "./rows.ts";

/** `shop · fix-login`, or with no branch the worktree's folder. */
export function worktreeLabel({ name, branch, root }: InboxRow): string {
  const part = branch ?? basename(root);
  return part === name ? name : `${name} · ${part}`;
}

/** All that waits in a worktree, the most urgent first. */
export function waitingLabel({ needs, plans, unread, unviewed, problem }: InboxRow): string {
  const [plan] = plans;
  const parts = [
    plan && `${plans.length > 1 ? `${plans.length} plans` : "Plan"}: ${plan.title}`,
    unread.length > 0 && plural(unread.length, "unread reply", "unread replies"),
    unviewed?.files && `${plural(unviewed.files, "file")} ${needs === "review" ? "to review" : "not viewed"}`,
    problem,
  ];
  return parts.filter(Boolean).join(" · ");
}

export const agentsLabel = ({ agents }: InboxRow): string =>
  agents.map(({ agent, state }) => `${agentLabel(agent)} ${SESSION_STATE_LABELS[state]}`).join(", ");

/** `now`, `5 min`, `3 h` or `2 d`. Empty where nothing waits. */
export function waitLabel({ since }: InboxRow, now = Date.now()): string {
  if (since === undefined) return "";
  const minutes = Math.floor((now - since) / 60_000);
  if (minutes < 60) return minutes < 1 ? "now" : `${minutes} min`;
  return minutes < 48 * 60 ? `${Math.floor(minutes / 60)} h` : `${Math.floor(minutes / (24 * 60))} d`;
}

const NEED_WORDS = { plan: "has a plan waiting", reply: "has a reply", review: "is ready for review", nothing: "" };

/** For the line in a review that tells of the other worktrees. Nothing if none of these waits. */
export function elsewhereLabel(rows: readonly InboxRow[]): string | undefined {
  const [first, ...rest] = rows.filter(isWaiting);
  return first && `${worktreeLabel(first)} ${NEED_WORDS[first.needs]}${rest.length ? `, and ${rest.length} more` : ""}`;
}
