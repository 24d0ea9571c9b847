import { Database } from "bun:sqlite";
import { MIGRATIONS } from "./migrations.ts";

/** The only rows that the migrations leave in an empty database: a review that has not been seen anywhere yet. */
const FIRST_REVIEW = `
  INSERT INTO reviews VALUES (lower(hex(randomblob(4))), '', '', NULL, NULL, unixepoch() * 1000);
  INSERT INTO facts SELECT 'review', json_quote(id) FROM reviews;
`;

/** The statements that make the tables and indexes at which the migrations arrive. */
export function latestSchema(): string {
  using db = new Database(":memory:");
  for (const step of MIGRATIONS) db.run(step);
  const query = "SELECT sql FROM sqlite_schema WHERE name NOT GLOB 'sqlite_*' ORDER BY rowid";
  return db
    .query<{ sql: string }, []>(query)
    .all()
    .map(({ sql }) => `${sql};`)
    .join("\n");
}

/** Goes straight to the latest format. Altering tables is slow, so the build has worked the schema out. */
export function fillNewDatabase(db: Database): void {
  db.run(process.env.LOOKOVER_SCHEMA ?? latestSchema());
  db.run(FIRST_REVIEW);
}
