// The readers of git's status and lists of changes, and the writer of its index, held against git on random names.
import { expect, test } from "bun:test";
import { renameSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import type { Scope } from "../../shared/protocol/index.ts";
import { numbered, Repo } from "../support/repo.ts";
import { list, remove } from "./support.ts";

/** What the records and the headers of git's output are made of. */
const PIECES = [..." \t\n\r\"'\\:*?[#!-1u日🙂", "R100", " b", "# branch.head ", ":100644 ", "0\t0\t", " -> ", "@@"];
const names = fc.uniqueArray(fc.string({ unit: fc.constantFrom(...PIECES), minLength: 1, maxLength: 4 }), {
  minLength: 60,
  maxLength: 60,
});

test.each(fc.sample(names, { seed: 6, numRuns: 4 }).map((sample) => [sample]))(
  "whatever the files are named, each scope lists the changes that were made (%#)",
  async (all) => {
    const [edited, deleted, moved, targets, added] = [0, 1, 2, 3, 4].map((part) =>
      all.slice(12 * part, 12 * part + 12),
    );
    const textOf = (name: string): string => numbered(9, `file ${all.indexOf(name)}`);
    const files = (some: string[], more = "") => Object.fromEntries(some.map((name) => [name, textOf(name) + more]));
    const repo = new Repo(files([...edited, ...deleted, ...moved])).write(files(edited, "more\n"));
    for (const name of deleted) remove(repo, name);
    for (const [at, name] of moved.entries()) renameSync(join(repo.root, name), join(repo.root, targets[at]));
    repo.write(Object.fromEntries(added.map((name) => [name, "new\n"])));
    const client = repo.client();
    const expectListed = async (scope: Scope, asNew: string): Promise<void> => {
      const made = [
        ...edited.map((name) => `modified ${name} +1 -0`),
        ...deleted.map((name) => `deleted ${name} +0 -9`),
        ...moved.map((name, at) => `renamed ${name} → ${targets[at]} +0 -0`),
        ...added.map((name) => `${asNew} ${name} +1 -0`),
      ];
      expect((await list(client, scope)).sort()).toEqual(made.sort());
    };
    await expectListed({ kind: "worktree" }, "untracked");
    repo.git("add", "-A");
    await expectListed({ kind: "worktree" }, "added");
    await expectListed({ kind: "staged" }, "added");
    repo.commit();
    await expectListed({ kind: "commit", revision: "HEAD" }, "added");
    await expectListed({ kind: "branch", base: "HEAD^" }, "added");
    const { scope } = await client.request("patch/load", { text: repo.git("diff", "HEAD^"), name: "fuzz" });
    await expectListed(scope, "added");
  },
);
