import { expect, test } from "bun:test";
import { fuzzyMatch, marked } from "./fuzzy.ts";

const best = (query, texts) =>
  texts.toSorted((a, b) => (fuzzyMatch(query, b)?.score ?? -99) - (fuzzyMatch(query, a)?.score ?? -99))[0];

test("a file's name counts more than its folders, and letters together more than letters apart", () => {
  expect(best("store", ["store/index.ts", "src/store.ts"])).toBe("src/store.ts");
  expect(best("main", ["my-admin-panel.ts", "main.ts"])).toBe("main.ts");
  expect(best("us", ["bonuses.ts", "UserStore.ts"])).toBe("UserStore.ts");
});

test("every word must match, in any order and any case", () => {
  expect(fuzzyMatch("TEST plan", "plan/modal.test.ts")).toBeDefined();
  expect(fuzzyMatch("plan view", "plan/modal.test.ts")).toBeUndefined();
  expect(fuzzyMatch("pml", "plan/modal.ts", false)).toBeUndefined();
});

test("the letters that matched are the ones marked", () => {
  const path = "İ/👩‍💻/日本.md";
  const row = marked(path, fuzzyMatch("日本", path).hits);
  expect(row.map((part) => part.text)).toEqual(["İ/👩‍💻/", "日本", ".md"]);
});
