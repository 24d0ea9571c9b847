export const PLAN_TABLES = `
  CREATE TABLE sessions (
    key INTEGER PRIMARY KEY AUTOINCREMENT,
    agent TEXT NOT NULL,
    id TEXT,
    pid INTEGER,
    process_start TEXT,
    hooked INTEGER NOT NULL DEFAULT 0,
    turn INTEGER NOT NULL,
    ended_at INTEGER,
    plan INTEGER REFERENCES plans,
    released INTEGER NOT NULL DEFAULT 0,
    told_plan TEXT NOT NULL DEFAULT '',
    told_review INTEGER NOT NULL,
    UNIQUE (agent, id)
  ) STRICT;
  CREATE INDEX live_sessions ON sessions (turn) WHERE ended_at IS NULL;

  CREATE TABLE plans (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    session INTEGER REFERENCES sessions,
    awaited INTEGER NOT NULL DEFAULT 0,
    checkpoint TEXT CHECK (checkpoint IN ('due', 'taken', 'failed')),
    approved_head TEXT
  ) STRICT;
  CREATE INDEX plans_by_session ON plans (session);

  -- A plan is listed where it was submitted and wherever its work went. A branch's "since the plan" starts at the
  -- approval of its baseline.
  CREATE TABLE plan_branches (
    branch TEXT NOT NULL,
    plan INTEGER NOT NULL REFERENCES plans,
    listed INTEGER NOT NULL,
    baseline INTEGER NOT NULL,
    PRIMARY KEY (branch, plan)
  ) STRICT;

  CREATE TABLE plan_revisions (
    plan INTEGER NOT NULL REFERENCES plans,
    revision INTEGER NOT NULL,
    state TEXT NOT NULL,
    released INTEGER NOT NULL,
    delivered_with INTEGER,
    submitted_at INTEGER NOT NULL,
    decided_at INTEGER,
    decided_in TEXT,
    title TEXT NOT NULL,
    exit_agent TEXT NOT NULL,
    switchable INTEGER NOT NULL,
    reason TEXT,
    comments TEXT NOT NULL,
    markdown TEXT NOT NULL,
    edited_markdown TEXT,
    PRIMARY KEY (plan, revision)
  ) STRICT;

  CREATE TABLE sent_reviews (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    verdict TEXT NOT NULL,
    sent_at INTEGER NOT NULL,
    delivered INTEGER NOT NULL DEFAULT 0,
    summary TEXT NOT NULL
  ) STRICT;
`;
