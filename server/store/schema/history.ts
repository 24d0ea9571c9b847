/** Format 2. With these indexes, no save, hook or start reads the rows of finished work. */
export const HISTORY = `
  -- The name that an archived thread's file had when it was archived.
  ALTER TABLE threads ADD COLUMN archived_path TEXT;
  UPDATE threads SET archived = 0 WHERE number IN (
    SELECT thread FROM messages WHERE author_kind = 'user' AND removal IS NULL AND NOT EXISTS (
      SELECT 1 FROM deliveries WHERE message = messages.id AND deliveries.revision = messages.revision));
  UPDATE threads SET archived_path = (SELECT trail ->> 'at' FROM trails WHERE id = anchor ->> 'trail') WHERE archived;
  CREATE INDEX current_threads ON threads (review) WHERE archived = 0 AND removal IS NULL;
  CREATE INDEX archived_threads ON threads (review, archived_path) WHERE archived = 1;

  CREATE INDEX baseline_plans ON review_plans (review) WHERE baseline;
  CREATE INDEX approvals ON plan_revisions (decided_at, plan) WHERE state = 'approved';
  CREATE INDEX due_plans ON plans (number) WHERE checkpoint = 'due';
  CREATE INDEX undelivered_revisions ON plan_revisions (plan) WHERE delivered_with IS NULL;
  CREATE INDEX owed_reviews ON review_addressees (session) WHERE NOT delivered;
  CREATE INDEX sessions_with_plans ON sessions (ended_at) WHERE plan IS NOT NULL;
  CREATE INDEX checkpoints_by_age ON checkpoints (at);
`;
