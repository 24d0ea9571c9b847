export const THREAD_TABLES = `
  CREATE TABLE fingerprints (version TEXT PRIMARY KEY, lines BLOB NOT NULL) STRICT;
  CREATE TABLE listings (id TEXT PRIMARY KEY, paths TEXT NOT NULL) STRICT;
  CREATE TABLE trails (id TEXT PRIMARY KEY, trail TEXT NOT NULL) STRICT;
  CREATE TABLE removals (id INTEGER PRIMARY KEY AUTOINCREMENT, author_kind TEXT NOT NULL, at INTEGER NOT NULL) STRICT;
  CREATE TABLE threads (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    branch TEXT NOT NULL,
    anchor TEXT NOT NULL,
    resolved INTEGER NOT NULL,
    resolved_by_agent INTEGER NOT NULL DEFAULT 0,
    archived INTEGER NOT NULL DEFAULT 0,
    touched_at INTEGER NOT NULL,
    committed_at INTEGER,
    removal INTEGER REFERENCES removals ON DELETE CASCADE
  ) STRICT;
  CREATE TABLE messages (
    id TEXT PRIMARY KEY,
    thread INTEGER NOT NULL REFERENCES threads ON DELETE CASCADE,
    ordinal INTEGER NOT NULL,
    body TEXT NOT NULL,
    author_kind TEXT NOT NULL,
    author_name TEXT NOT NULL,
    revision INTEGER NOT NULL DEFAULT 1,
    created_at TEXT NOT NULL,
    edited_at TEXT,
    removal INTEGER REFERENCES removals ON DELETE CASCADE,
    UNIQUE (thread, ordinal)
  ) STRICT;
  CREATE TABLE deliveries (
    message TEXT NOT NULL REFERENCES messages ON DELETE CASCADE,
    revision INTEGER NOT NULL,
    recipient TEXT NOT NULL,
    agent TEXT NOT NULL,
    PRIMARY KEY (message, revision, recipient)
  ) STRICT;
  CREATE TABLE drafts (id TEXT PRIMARY KEY, text TEXT NOT NULL, anchor TEXT, updated_at INTEGER NOT NULL) STRICT;
`;
