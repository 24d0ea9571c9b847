export const BASELINES = `
  CREATE TABLE baselines (id TEXT PRIMARY KEY, versions TEXT NOT NULL) STRICT;
`;
