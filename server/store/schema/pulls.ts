export const PULLS = `
  -- 'details' is the pull request as JSON. Its diff starts at 'merge_base'.
  CREATE TABLE pulls (url TEXT PRIMARY KEY, details TEXT NOT NULL, merge_base TEXT NOT NULL, used_at INTEGER NOT NULL) STRICT;
  -- The head and merge base at which the person last saw a file's change.
  CREATE TABLE pull_looks (
    pull TEXT NOT NULL, path TEXT NOT NULL, head TEXT NOT NULL, merge_base TEXT NOT NULL, PRIMARY KEY (pull, path)
  ) STRICT;
  ALTER TABLE threads ADD COLUMN pull TEXT;
  ALTER TABLE threads ADD COLUMN forge_id TEXT;
  -- Whether the forge had it resolved when it was last read.
  ALTER TABLE threads ADD COLUMN forge_resolved INTEGER NOT NULL DEFAULT 0;
  CREATE INDEX threads_of_pulls ON threads (pull) WHERE pull IS NOT NULL;
  -- Set once it is on the forge.
  ALTER TABLE messages ADD COLUMN forge_id TEXT;
  -- The person wrote it for the pull request, and not to an agent.
  ALTER TABLE messages ADD COLUMN for_forge INTEGER NOT NULL DEFAULT 0;
`;
