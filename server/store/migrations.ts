import { BASELINES } from "./schema/baselines.ts";
import { MANY_CHECKPOINTS } from "./schema/checkpoints.ts";
import { DIFF_TABLES } from "./schema/diff.ts";
import { EARLIER_PLANS } from "./schema/earlier-plans.ts";
import { HISTORY } from "./schema/history.ts";
import { PLAN_TABLES } from "./schema/plans.ts";
import { PULLS } from "./schema/pulls.ts";
import { READING_TABLES } from "./schema/reading.ts";
import { REVIEWS } from "./schema/reviews.ts";
import { SESSION_CHANGES } from "./schema/sessions.ts";
import { THREAD_TABLES } from "./schema/threads.ts";
import { UNREAD } from "./schema/unread.ts";
import { VIEWED_CHANGES } from "./schema/viewed.ts";

const CORE_TABLES = `
  CREATE TABLE facts (key TEXT PRIMARY KEY, value TEXT NOT NULL) STRICT;
  CREATE TABLE writes (id TEXT PRIMARY KEY, result TEXT NOT NULL, at INTEGER NOT NULL) STRICT;
`;

/** Step N takes a database from format N to N + 1. A released step never changes: add another. */
export const MIGRATIONS: string[] = [
  CORE_TABLES + DIFF_TABLES + THREAD_TABLES + PLAN_TABLES,
  [
    EARLIER_PLANS,
    MANY_CHECKPOINTS,
    SESSION_CHANGES,
    REVIEWS,
    HISTORY,
    VIEWED_CHANGES,
    BASELINES,
    READING_TABLES,
    UNREAD,
    PULLS,
  ].join(""),
];
