import { expect, test } from "bun:test";
import fc from "fast-check";
import { Repo } from "../../../test/support/repo.ts";
import type { DiskFile } from "../../files/disk.ts";
import { statFile } from "../../files/disk.ts";
import { Git } from "../../git/git.ts";
import { storePrivately } from "../../git/objects.ts";
import { applyHunks, parseHunks } from "../common/blocks.ts";
import { rowOf } from "../common/rows.ts";
import { Contents } from "./contents.ts";

test("the text made from git's patch is the file's text", async () => {
  const repo = new Repo();
  const git = new Git(repo.root, repo.places.stateDir);
  const contents = new Contents(git);
  const piece = fc.constantFrom(
    "a\n",
    "b\n",
    "1\n2\n3\n4\n5\n6\n7\n",
    "\n",
    "\r\n",
    "\r",
    "é",
    "\ufeff",
    "-- ",
    "@@ ",
    "\\",
  );
  const text = fc.string({ unit: piece, maxLength: 12 });
  const save = (content: string) => {
    repo.write({ f: content });
    return statFile(git, "f") as DiskFile;
  };
  const check = fc.asyncProperty(text, text, text, text, async (start, removed, added, end) => {
    const [before, after] = [start + removed + end, start + added + end + added];
    const old = (await storePrivately(git, [save(before)])).get("f");
    const diff = await contents.diffs.load(rowOf({ path: "f", old, new: save(after) }));
    expect([diff.old?.text, diff.new?.text]).toEqual([before, after].map((whole) => whole.replace(/^\ufeff/, "")));
  });
  await fc.assert(check, { seed: 1, numRuns: 30, examples: [["", "a\n", "", "\r"]] });
});

test("hunks that git made while the file was being written give no text", () => {
  const hunks = (context) => parseHunks(`@@ -1,2 +1,2 @@\n ${context}\n-b\n+c\n`);
  expect(applyHunks("a\nb\n", hunks("a"))).toBe("a\nc\n");
  expect(applyHunks("a\nb\n", hunks("torn"))).toBeUndefined();
});
