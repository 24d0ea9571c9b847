import { expect, test } from "bun:test";
import fc from "fast-check";
import { holdAgainst } from "./coverage.ts";
import { namesIn } from "./names.ts";

const FILES = [
  ...["README.md", "Makefile", "docs/README.md", "docs/user guide.md", "docs/日本.md", "scripts/build"],
  ...["src/index.ts", "src/cache.ts", "src/api/index.ts", "src/api/users.ts", "test/api/users.test.ts"],
  ...["app/(shop)/[id]/page.tsx", "pkg/__init__.py", "pkg/my_tool.py", ".gitignore"],
];
const hold = (plan, changed, files = FILES) =>
  holdAgainst(
    namesIn(plan, "/home/me/repo"),
    files,
    changed.map((path) => (path.path ? path : { path })),
  );

test.each([
  ["namedAndChanged", "src/cache.ts", "Change `src/cache.ts`."],
  ["namedAndChanged", "src/cache.ts", "Change cache.ts, then test."],
  ["namedAndChanged", "src/cache.ts", "1. **src/cache.ts:12-20**: add a limit"],
  ["namedAndChanged", "src/cache.ts", "**File:** (see ./src/cache.ts)."],
  ["namedAndChanged", "src/cache.ts", "See [the cache](src/cache.ts#L3)"],
  ["namedAndChanged", "src/cache.ts", "|src/cache.ts|evict|"],
  ["namedAndChanged", "src/cache.ts", "Edit /home/me/repo/src/cache.ts"],
  ["namedAndChanged", "src/cache.ts", "### `src/cache.ts`\r\nRewrite it."],
  ["namedAndChanged", "src/cache.ts", "Edit `src/{cache,index}.ts`"],
  ["namedAndChanged", "src/cache.ts", "Change `cache.ts` but do not touch `src/api/`."],
  ["namedAndChanged", "src/cache.ts", "Change `cache.ts` without changing its interface."],
  ["namedAndChanged", "src/cache.ts", "- `src/cache.ts`: add a limit (no changes to callers)"],
  ["namedAndChanged", "src/cache.ts", "## Context\n`cache.ts` is slow."],
  ["namedAndChanged", "src/api/index.ts", "Change `api/index.ts`"],
  ["namedAndChanged", "src/api/users.ts", "Rework src/api/"],
  ["namedAndChanged", "src/api/users.ts", "Rework `src/api`"],
  ["namedAndChanged", "src/api/users.ts", "Rework src/**/*.ts."],
  ["namedAndChanged", "src/api/users.ts", "Rework **src/api/*.ts**"],
  ["namedAndChanged", "test/api/users.test.ts", "Update the *.test.ts files"],
  ["namedAndChanged", "docs/user guide.md", "Update `docs/user guide.md`"],
  ["namedAndChanged", "docs/日本.md", "更新：docs/日本.md。"],
  ["namedAndChanged", "app/(shop)/[id]/page.tsx", "Edit app/(shop)/[id]/page.tsx."],
  ["namedAndChanged", "app/(shop)/[id]/page.tsx", "Edit `app/(shop)/[id]/*.tsx`"],
  ["namedAndChanged", "pkg/__init__.py", "Export it from __init__.py"],
  ["namedAndChanged", "pkg/my_tool.py", "Edit _my\\_tool.py_"],
  ["namedAndChanged", "Makefile", "Add a Makefile target"],
  ["namedAndChanged", ".gitignore", "Add it to .gitignore."],
  ["namedAndChanged", "README.md", "Update README.md"],
  ["namedAndChanged", "src/new.ts", "Create new.ts"],
  ["unsure", "src/api/index.ts", "Change `index.ts`"],
  ["unsure", "docs/README.md", "Update README.md"],
  ["unsure", "README.md", "Update the README"],
  ["unsure", "src/api/users.ts", "Rework `api/`"],
  ["unsure", "test/api/users.test.ts", "Add a `test` for it"],
  ["unsure", "scripts/build", "Run `build`"],
  ["unsure", "src/cache.ts", "Do not touch `src/cache.ts`."],
  ["unsure", "src/cache.ts", "`src/cache.ts` stays unchanged."],
  ["unsure", "src/cache.ts", "Rework `src/`.\n## Out of scope\n- src/cache.ts"],
  ["changedNotNamed", "src/cache.ts", "Add a cache to the src and build it"],
  ["changedNotNamed", "src/cache.ts", "Change `mycache.ts`, `lib/cache.ts` and `cache.tsx`"],
  ["changedNotNamed", "src/cache.ts", "As in https://example.com/src/cache.ts"],
  ["changedNotNamed", "src/cache.ts", "Then run `npx eslint src/`.\n```sh\nrm src/*.ts\n```"],
  ["changedNotNamed", "src/cache.ts", "* one\n* **two** and `*` and `**/*`"],
  ["changedNotNamed", "src/api/users.ts", "Change `src/*.ts`"],
])("%s: %s, by the plan %j", (list, path, plan) => {
  const { namedNotChanged: _, ...lists } = hold(plan, [path]);
  expect(lists).toEqual({ namedAndChanged: [], changedNotNamed: [], unsure: [], [list]: [path] });
});

test("only what the plan means to change, and is a file, is waited for", () => {
  const plan = `# Plan: cache
## Context
\`src/index.ts\` starts it.
## Changes
1. In \`src/cache.ts\` call \`store.get\` and/or \`res.json()\`, e.g. on Node.js 20.1, with \`@scope/pkg\`. Keep cache.ts short.
2. Create src/limit.ts and \`docs/cache/\`. Serve \`/api/users\`; read \`~/.config/x.toml\`.
3. Update \`test/**/*.ts\`. Do not edit \`README.md\`.
## Verification
Run \`npm test -- test/api/users.test.ts\`.`;
  expect(hold(plan, []).namedNotChanged).toEqual(["src/cache.ts", "docs/cache/", "src/limit.ts", "test/**/*.ts"]);
});

test("a renamed file is named by either of its names", () => {
  const moved = { path: "lib/store.ts", oldPath: "src/cache.ts" };
  expect(hold("Move `src/cache.ts`", [moved])).toMatchObject({ namedAndChanged: [moved.path], namedNotChanged: [] });
  const kept = { path: "lib/cache.ts", oldPath: "src/cache.ts" };
  expect(hold("Move `cache.ts`", [kept]).namedAndChanged).toEqual([kept.path]);
});

test("whatever the text, each changed file is in exactly one list, and one whose name is absent is never claimed", () => {
  const piece = fc.constantFrom(..."`*_()[]{},./\\:#!? \n", "```", "src", "cache.ts", "## Context", "](", "not touch");
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 60, size: "max" }), (pieces) => {
      const changed = ["src/cache.ts", "lib/other.rs"];
      const { namedAndChanged, changedNotNamed, unsure } = hold(pieces.join(""), changed);
      expect([...namedAndChanged, ...changedNotNamed, ...unsure].sort()).toEqual(changed.sort());
      expect(changedNotNamed).toContain("lib/other.rs");
    }),
    { seed: 5, numRuns: 3000 },
  );
});
