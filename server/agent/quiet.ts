// Hooks cannot open the database. A server that ends with nothing for any agent leaves a file that says so,
// and while it is there they start none.
import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Core } from "../core.ts";
import { UNDELIVERED } from "../review/threads/records.ts";

/** For this long, a session that has ended may be resumed and ask about its plan. */
const RESUMABLE_MS = 7 * 24 * 60 * 60 * 1000;

/** In any review, since the person may switch while no server runs. */
const ANYTHING_FOR_AGENTS = `
  SELECT 1 FROM threads t WHERE archived = 0 AND t.removal IS NULL AND (NOT resolved OR EXISTS (
    SELECT 1 FROM messages WHERE thread = t.number AND ${UNDELIVERED}))
  UNION ALL SELECT 1 FROM sent_reviews WHERE NOT delivered
  UNION ALL SELECT 1 FROM review_addressees JOIN sessions ON key = session WHERE NOT delivered AND ended_at IS NULL
  UNION ALL SELECT 1 FROM sessions s JOIN plans p ON p.session = s.key JOIN plan_revisions r ON r.plan = p.number
    WHERE coalesce(s.ended_at, ?1) >= ?1 AND (r.delivered_with IS NULL OR (
      s.plan = p.number AND r.state != 'approved' AND NOT r.released
      AND r.revision = (SELECT max(revision) FROM plan_revisions WHERE plan = p.number)))
  LIMIT 1`;

const quietFile = ({ places }: Core): string => join(places.stateDir, "quiet");

export function clearQuiet(core: Core): void {
  rmSync(quietFile(core), { force: true });
}

export function markQuietIfSo(core: Core): void {
  if (!core.store.db.query(ANYTHING_FOR_AGENTS).get(Date.now() - RESUMABLE_MS)) writeFileSync(quietFile(core), "");
}
