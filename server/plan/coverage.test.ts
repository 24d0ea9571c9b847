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
  ["namedAndChanged", "src/cache.ts", "**File:** ./src/cache.ts"],
  ["namedAndChanged", "src/cache.ts", "Update [the cache](src/cache.ts#L3)"],
  ["namedAndChanged", "src/cache.ts", "#### [MODIFY] [cache.ts](file:///home/me/repo/src/cache.ts)"],
  ["namedAndChanged", "src/cache.ts", "## Files to modify\n- `src/index.ts`\n- `src/cache.ts`"],
  ["namedAndChanged", "src/cache.ts", "In `src/cache.ts`, replace the map."],
  ["namedAndChanged", "src/cache.ts", "Add a limit to `index.ts` and\n`cache.ts`."],
  ["namedAndChanged", "src/cache.ts", "## Changes\n- [ ] In `src/cache.ts`, count the misses."],
  ["namedAndChanged", "src/cache.ts", "Add a limit, and use it in `src/cache.ts`."],
  ["namedAndChanged", "src/cache.ts", "<details><summary>Context</summary>\n\nSlow.\n\n</details>\n\nEdit `cache.ts`"],
  ["unsure", "src/cache.ts", "<details><summary>Future work</summary>\n\nEdit `cache.ts`\n\n</details>"],
  ["unsure", "src/cache.ts", "## Changes\nIn `src/cache.ts`, the misses are counted."],
  ["namedAndChanged", "src/cache.ts", "Remove the timer from `cache.ts`."],
  ["namedAndChanged", "src/cache.ts", "```\nrepo/\n├── src/\n│   └── cache.ts  # MODIFIED\n```"],
  ["namedAndChanged", "src/cache.ts", "修改 `src/cache.ts`，增加上限。"],
  ["namedAndChanged", "src/cache.ts", "|File|Change|\n|-|-|\n|src/cache.ts|evict|"],
  ["namedAndChanged", "src/cache.ts", "Edit /home/me/repo/src/cache.ts"],
  ["namedAndChanged", "src/cache.ts", "### `src/cache.ts`\r\nRewrite it."],
  ["namedAndChanged", "src/cache.ts", "Edit `src/{cache,index}.ts`"],
  ["namedAndChanged", "src/cache.ts", "Change `cache.ts` but do not touch `src/api/`."],
  ["namedAndChanged", "src/cache.ts", "Change `cache.ts` without changing its interface."],
  ["namedAndChanged", "src/cache.ts", "- `src/cache.ts`: add a limit (no changes to callers)"],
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
  ["unsure", "src/cache.ts", "## Context\n`cache.ts` is slow."],
  ["unsure", "src/cache.ts", "Context\n---\n### Where\n- `cache.ts`: add is slow."],
  ["unsure", "src/cache.ts", "## Verification\n1. Edit `src/cache.ts` and see it reload."],
  ["unsure", "src/cache.ts", "See [the cache](src/cache.ts#L3)"],
  ["unsure", "src/cache.ts", "Add a limit, following the pattern in `src/cache.ts`."],
  ["unsure", "src/cache.ts", "Update `index.ts` to call the helper in `src/cache.ts`."],
  ["unsure", "src/cache.ts", "Update `src/cache.ts` if needed."],
  ["unsure", "src/cache.ts", "Add it to `src/cache.ts` or `src/index.ts`."],
  ["unsure", "src/cache.ts", "## Future work\n- Rewrite `src/cache.ts`"],
  ["unsure", "src/cache.ts", "Edit `src/cache.ts`.\n\n**Files not touched**\n\n- `src/cache.ts`"],
  ["unsure", "src/cache.ts", "1. Print this:\n   ````\n   ```\n   Edit src/cache.ts\n   ````"],
  ["unsure", "src/cache.ts", "Add a limit to `Cache`."],
  ["unsure", "src/api/users.ts", "#### [NEW] [limits.ts](src/api/)"],
  ["unsure", "src/cache.ts", "**File:** `src/cache.ts`\n\nNo changes needed here."],
  ["unsure", "src/cache.ts", "Remove the `cache.ts` import."],
  ["unsure", "src/cache.ts", "Add `src/cache.ts` to `.gitignore`."],
  ["namedAndChanged", ".gitignore", "Add `src/cache.ts` to `.gitignore`."],
  ["namedAndChanged", "src/cache.ts", "Move `src/cache.ts` to `lib/cache.ts`."],
  ["namedAndChanged", "src/cache.ts", "**Modified files:**\n4. `Makefile`\n5. `src/cache.ts`"],
  ["unsure", "pkg/my_tool.py", "Teach my-tool the limit."],
  ["unsure", "src/cache.ts", "**File:** `cache.ts`\n## Files to modify\n- `cache.ts`: update if needed"],
  ["namedAndChanged", "src/cache.ts", "### 1a. `src/cache.ts`: add a limit"],
  ["unsure", "src/cache.ts", "Add a helper under `src/`."],
  ["unsure", "scripts/build", "Run `build`"],
  ["unsure", "src/cache.ts", "Do not touch `src/cache.ts`."],
  ["unsure", "src/cache.ts", "`src/cache.ts` stays unchanged."],
  ["unsure", "src/cache.ts", "Rework `src/`.\n## Out of scope\n- src/cache.ts"],
  ["changedNotNamed", "src/cache.ts", "Add a cache to the src and build it"],
  ["changedNotNamed", "src/cache.ts", "Change `mycache.ts`, `lib/cache.ts` and `cache.tsx`"],
  ["changedNotNamed", "src/cache.ts", "As in https://example.com/src/cache.ts"],
  ["changedNotNamed", "src/cache.ts", "Then run `npx eslint src/`.\n```sh\nrm src/*.ts\n```"],
  ["changedNotNamed", "src/cache.ts", "* one\n* **two** and `*` and `**/*`"],
  ["changedNotNamed", "src/cache.ts", "Note: I searched `*.ts` and `src/` for callers."],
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
1. In \`src/cache.ts\` add \`store.get\` and/or \`res.json()\`, e.g. on Node.js 20.1, with \`@scope/pkg\`. Keep cache.ts short.
2. Create src/limit.ts and \`docs/cache/\`. Serve \`/api/users\`; read \`~/.config/x.toml\`.
3. Update \`test/**/*.ts\`. Do not edit \`README.md\`.
## Verification
Run \`npm test -- test/api/users.test.ts\`.`;
  expect(hold(plan, []).namedNotChanged).toEqual(["src/cache.ts", "src/limit.ts", "docs/cache/", "test/**/*.ts"]);
});

test("a placeholder is no file, and two spellings of a path are one", () => {
  const plan =
    "Write `result-<id>.json`, out/{name}.json and run-<n>.json. Edit `core/types.ts`. Edit `src/core/types.ts`.";
  expect(hold(plan, [], ["src/core/types.ts"]).namedNotChanged).toEqual(["src/core/types.ts"]);
  expect(hold(plan, [], []).namedNotChanged).toEqual(["src/core/types.ts"]);
});

test("a large folder or glob is only perhaps in the plan, unless the folder goes as a whole", () => {
  const files = Array.from({ length: 40 }, (_, n) => `src/old/${n}.ts`);
  for (const plan of [
    "Refactor `src/`",
    "Update `*.ts`",
    "Fix the imports in `src/**/*.ts`",
    "Add a test to `src/old`",
  ])
    expect(hold(plan, files, files).unsure).toEqual(files);
  expect(hold("Delete `src/old/`", files, files).namedAndChanged).toEqual(files);
});

test("a drawn tree plans the files that are new, not those that were there", () => {
  const plan = "```\nsrc/\n  cache.ts\n  limits/\n    size.ts  # bytes\n```";
  expect(hold(plan, ["src/cache.ts", { path: "src/limits/size.ts", status: "untracked" }])).toMatchObject({
    namedAndChanged: ["src/limits/size.ts"],
    unsure: ["src/cache.ts"],
  });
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
    { seed: 5, numRuns: 600 },
  );
});
