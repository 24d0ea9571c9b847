import { Database } from "bun:sqlite";
import { expect, test } from "bun:test";
import { MIGRATIONS } from "./migrations.ts";
import { fillNewDatabase } from "./new-database.ts";

function contentsAfter(fill) {
  using db = new Database(":memory:");
  fill(db);
  const schema = db.query("SELECT type, name, tbl_name, sql FROM sqlite_schema ORDER BY name").all();
  const tables = schema.filter(({ type, name }) => type === "table" && name !== "sqlite_sequence");
  const rows = tables.map(({ name }) => [name, db.query(`SELECT * FROM ${name}`).all()]);
  const { id, used_at } = db.query("SELECT * FROM reviews").get();
  return { schema, rows: JSON.stringify(rows).replaceAll(id, "ID").replace(used_at, "NOW") };
}

test("a new database holds what the migrations would have made", () => {
  expect(contentsAfter(fillNewDatabase)).toEqual(contentsAfter((db) => db.run(MIGRATIONS.join(""))));
});
