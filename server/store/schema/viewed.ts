/** Format 2. A mark of format 1 does not say what its file was compared with, which '*' stands for. */
export const VIEWED_CHANGES = `
  ALTER TABLE viewed_files RENAME TO old_viewed_files;
  -- The person was shown a file's change from one content to another. Sending stores that too, but as no mark.
  CREATE TABLE viewed_files (
    review TEXT NOT NULL, path TEXT NOT NULL, content TEXT NOT NULL, before TEXT NOT NULL,
    marked INTEGER NOT NULL, changed_lines INTEGER, at INTEGER NOT NULL,
    -- When it was last marked, or shown for an approval.
    accepted_at INTEGER,
    PRIMARY KEY (review, path, content, before)
  ) STRICT;
  INSERT INTO viewed_files SELECT review, path, content, '*', 1, NULL, at, at FROM old_viewed_files;
  DROP TABLE old_viewed_files;
  CREATE INDEX viewed_files_by_acceptance ON viewed_files (review, path, accepted_at);
  CREATE INDEX viewed_files_by_age ON viewed_files (at);

  CREATE TABLE viewed_blocks (
    review TEXT NOT NULL, path TEXT NOT NULL, key TEXT NOT NULL, at INTEGER NOT NULL, PRIMARY KEY (review, path, key)
  ) STRICT;
  CREATE INDEX viewed_blocks_by_age ON viewed_blocks (at);

  -- Now it holds only approvals.
  ALTER TABLE sent_looks ADD COLUMN of_every_file INTEGER NOT NULL DEFAULT 1;
`;
