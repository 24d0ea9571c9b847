/** Format 2. Format 1 had one checkpoint for each branch and kind; each keeps its id, and its kind becomes its label. */
export const MANY_CHECKPOINTS = `
  ALTER TABLE checkpoint_files RENAME TO old_checkpoint_files;
  ALTER TABLE checkpoints RENAME TO old_checkpoints;
  -- A checkpoint is a commit, and the files that differed from it. It never changes, and its id is never used again.
  CREATE TABLE checkpoints (id INTEGER PRIMARY KEY AUTOINCREMENT, base TEXT, at INTEGER NOT NULL) STRICT;
  -- A file without an id was absent.
  CREATE TABLE checkpoint_files (
    checkpoint INTEGER NOT NULL REFERENCES checkpoints ON DELETE CASCADE, path TEXT NOT NULL, mode TEXT, oid TEXT,
    PRIMARY KEY (checkpoint, path)
  ) STRICT;
  CREATE TABLE checkpoint_labels (
    branch TEXT NOT NULL, label TEXT NOT NULL, checkpoint INTEGER NOT NULL REFERENCES checkpoints ON DELETE CASCADE,
    PRIMARY KEY (branch, label)
  ) STRICT;
  INSERT INTO checkpoints SELECT id, base, at FROM old_checkpoints;
  INSERT INTO checkpoint_files SELECT * FROM old_checkpoint_files;
  INSERT INTO checkpoint_labels SELECT branch, kind, id FROM old_checkpoints;
  DROP TABLE old_checkpoint_files;
  DROP TABLE old_checkpoints;
`;
