// Each new thing that waits is worth one notification, however many windows are open.

import { existsSync, mkdirSync, readdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { codeOf } from "../errors.ts";
import { KEPT_MS } from "../limits.ts";
import { shortHash } from "../places.ts";
import { agentLabel } from "../plan/labels.ts";
import { worktreeLabel } from "./labels.ts";
import type { InboxRow } from "./rows.ts";
import { inboxDir } from "./summary.ts";

export interface News {
  /** The same in every window. */
  key: string;
  at: number;
  text: string;
}

const toldDir = (): string => join(inboxDir(), "told");

export function newsIn(row: InboxRow): News[] {
  const news = (what: string, at: number, text: string): News => ({
    key: shortHash(`${row.root} ${what} ${at}`),
    at,
    text: `${text} (${worktreeLabel(row)})`,
  });
  // Replies come in bursts, and the first tells the person all that they need to know.
  const [reply] = row.unread;
  return [
    ...row.plans.map(({ id, title, agent, submittedAt }) =>
      news(id, submittedAt, `A plan from ${agentLabel(agent)} is waiting: ${title}`),
    ),
    ...(reply ? [news(reply.id, reply.writtenAt, `${agentLabel(reply.agent)} has replied`)] : []),
    ...(row.needs === "review" && row.since ? [news("review", row.since, "Changes are ready for review")] : []),
  ];
}

/** True for the one window that gets to tell it. */
export function claim({ key }: News): boolean {
  try {
    mkdirSync(toldDir(), { recursive: true, mode: 0o700 });
    writeFileSync(join(toldDir(), key), "", { flag: "wx" });
    return true;
  } catch (error) {
    return codeOf(error) !== "EEXIST";
  }
}

export function pruneClaims(now: number): void {
  for (const name of existsSync(toldDir()) ? readdirSync(toldDir()) : []) {
    if (now - statSync(join(toldDir(), name)).mtimeMs > KEPT_MS) rmSync(join(toldDir(), name));
  }
}
