export const READING_TABLES = `
  -- A moment is the working tree when a turn began or ended: a commit, and the files that differed from it.
  CREATE TABLE moments (id INTEGER PRIMARY KEY AUTOINCREMENT, base TEXT) STRICT;
  -- One row serves all moments from 'since' to just before 'until'. A file without an id was absent.
  CREATE TABLE moment_files (path TEXT NOT NULL, mode TEXT, oid TEXT, since INTEGER NOT NULL, until INTEGER) STRICT;
  CREATE INDEX present_moment_files ON moment_files (path) WHERE until IS NULL;
  CREATE TABLE turns (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    session INTEGER NOT NULL REFERENCES sessions,
    mark TEXT NOT NULL,
    prompt TEXT NOT NULL,
    started_at INTEGER NOT NULL,
    start_moment INTEGER NOT NULL,
    ended_at INTEGER,
    end_moment INTEGER,
    doubt TEXT,
    stats TEXT
  ) STRICT;
  CREATE INDEX running_turns ON turns (session) WHERE ended_at IS NULL;
  CREATE TABLE turn_files (
    turn INTEGER NOT NULL REFERENCES turns ON DELETE CASCADE, path TEXT NOT NULL, old_path TEXT,
    old_mode TEXT, old_oid TEXT, new_mode TEXT, new_oid TEXT,
    PRIMARY KEY (turn, path)
  ) STRICT;
  CREATE INDEX turns_of_file ON turn_files (path);
  CREATE TABLE rounds (
    checkpoint INTEGER PRIMARY KEY REFERENCES checkpoints ON DELETE CASCADE,
    verdict TEXT NOT NULL, sent_at TEXT NOT NULL, threads TEXT NOT NULL
  ) STRICT;
`;
