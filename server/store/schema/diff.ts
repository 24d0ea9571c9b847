export const DIFF_TABLES = `
  -- A checkpoint is a commit, and the files that differed from it. A file without an id was absent.
  CREATE TABLE checkpoints (
    id INTEGER PRIMARY KEY, branch TEXT NOT NULL, kind TEXT NOT NULL, base TEXT, at INTEGER NOT NULL,
    UNIQUE (branch, kind)
  ) STRICT;
  CREATE TABLE checkpoint_files (
    checkpoint INTEGER NOT NULL REFERENCES checkpoints ON DELETE CASCADE, path TEXT NOT NULL, mode TEXT, oid TEXT,
    PRIMARY KEY (checkpoint, path)
  ) STRICT;
  CREATE TABLE viewed_files (
    branch TEXT NOT NULL, path TEXT NOT NULL, content TEXT NOT NULL, at INTEGER NOT NULL,
    PRIMARY KEY (branch, path, content)
  ) STRICT;
  CREATE TABLE sent_looks (branch TEXT PRIMARY KEY, at INTEGER NOT NULL) STRICT;
  CREATE TABLE patches (id TEXT PRIMARY KEY, text TEXT NOT NULL, at INTEGER NOT NULL) STRICT;
`;
