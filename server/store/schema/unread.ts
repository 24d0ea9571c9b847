/** Format 2. What agents wrote before it counts as read. */
export const UNREAD = `
  ALTER TABLE messages ADD COLUMN unread INTEGER NOT NULL DEFAULT 0;
  CREATE INDEX unread_messages ON messages (thread) WHERE unread;
  CREATE INDEX pending_revisions ON plan_revisions (plan) WHERE state = 'pending';
`;
