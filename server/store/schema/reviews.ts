const KEYED_BY_BRANCH = ["threads", "viewed_files", "sent_looks", "checkpoint_labels", "plan_branches"];
const LAST_BRANCH = "coalesce((SELECT value ->> 'branch' FROM facts WHERE key = 'last-position'), '')";

/** Format 2. Format 1 kept state under a branch's name; each name becomes a review. */
export const REVIEWS = `
  CREATE TABLE reviews (
    id TEXT PRIMARY KEY, name TEXT NOT NULL, branch TEXT NOT NULL, birth TEXT, head TEXT, used_at INTEGER NOT NULL
  ) STRICT;
  CREATE INDEX reviews_by_branch ON reviews (branch);
  -- The Jujutsu changes that a review has been on, in that order.
  CREATE TABLE review_changes (change TEXT PRIMARY KEY, review TEXT NOT NULL) STRICT;
  CREATE INDEX changes_by_review ON review_changes (review);

  INSERT INTO reviews
    SELECT lower(hex(randomblob(4))), branch, branch, NULL, NULL, unixepoch() * 1000
    FROM (${KEYED_BY_BRANCH.map((table) => `SELECT branch FROM ${table} UNION`).join(" ")} SELECT ${LAST_BRANCH});
  UPDATE reviews SET head = (SELECT value ->> 'head' FROM facts WHERE key = 'last-position')
    WHERE branch = ${LAST_BRANCH};
  INSERT INTO facts SELECT 'review', json_quote(id) FROM reviews WHERE branch = ${LAST_BRANCH};
  INSERT INTO facts
    SELECT 'stashes', json_array(json_object(
      'review', id, 'commit', value ->> '$.parked.stash', 'madeAt', 0,
      'files', (SELECT json_group_array(json_object('path', value)) FROM json_each(facts.value, '$.parked.paths'))))
    FROM facts JOIN reviews ON branch = value ->> '$.parked.from' WHERE key = 'last-position';

  ${KEYED_BY_BRANCH.map(
    (table) => `
  ALTER TABLE ${table} RENAME branch TO review;
  UPDATE ${table} SET review = (SELECT id FROM reviews WHERE branch = review);`,
  ).join("")}
  ALTER TABLE plan_branches RENAME TO review_plans;
`;
