export const SESSION_CHANGES = `
  DROP INDEX live_sessions;
  ALTER TABLE sessions DROP COLUMN turn;
  ALTER TABLE sessions DROP COLUMN told_review;
  ALTER TABLE sessions ADD COLUMN started_at INTEGER;
  ALTER TABLE sessions ADD COLUMN title TEXT NOT NULL DEFAULT '';
  ALTER TABLE sessions ADD COLUMN told_overview TEXT NOT NULL DEFAULT '';
  ALTER TABLE sessions ADD COLUMN woken_for TEXT NOT NULL DEFAULT '';
  CREATE INDEX live_sessions ON sessions (key) WHERE ended_at IS NULL;

  ALTER TABLE messages ADD COLUMN timing TEXT NOT NULL DEFAULT 'next-step'
    CHECK (timing IN ('now', 'next-step', 'on-send', 'never'));

  CREATE TABLE thread_addressees (
    thread INTEGER NOT NULL REFERENCES threads ON DELETE CASCADE,
    session INTEGER NOT NULL REFERENCES sessions,
    PRIMARY KEY (thread, session)
  ) STRICT;
  CREATE TABLE review_addressees (
    review INTEGER NOT NULL REFERENCES sent_reviews,
    session INTEGER NOT NULL REFERENCES sessions,
    delivered INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (session, review)
  ) STRICT;
  CREATE INDEX undelivered_reviews ON sent_reviews (number) WHERE NOT delivered;
`;
