import type { Database } from "bun:sqlite";
import { KEPT_MS } from "../../../shared/limits.ts";

const ANCHORS = "(SELECT anchor FROM threads UNION ALL SELECT anchor FROM drafts)";

const unreferenced = (table: string, key: string, ...references: string[]): string =>
  `DELETE FROM ${table} WHERE ${key} NOT IN (SELECT * FROM (${references.join(" UNION ")}) WHERE name IS NOT NULL)`;

/** Forgets what was deleted or left empty 30 days ago, and then whatever nothing refers to. */
export function pruneThreads(db: Database, now: number): void {
  db.run("DELETE FROM removals WHERE at < ?", [now - KEPT_MS]);
  db.run("DELETE FROM drafts WHERE text = '' AND updated_at < ?", [now - KEPT_MS]);
  db.run(unreferenced("trails", "id", `SELECT anchor ->> 'trail' AS name FROM ${ANCHORS}`));
  db.run(unreferenced("listings", "id", "SELECT trail ->> 'listing' AS name FROM trails"));
  db.run(unreferenced("baselines", "id", "SELECT trail ->> 'baseline' AS name FROM trails"));
  db.run(
    unreferenced(
      "fingerprints",
      "version",
      `SELECT anchor ->> '$.lines.version' AS name FROM ${ANCHORS}`,
      "SELECT trail ->> 'version' FROM trails",
      "SELECT trail ->> 'seen' FROM trails",
      "SELECT value FROM baselines, json_each(versions)",
    ),
  );
}
