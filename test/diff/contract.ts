// What every source must do. contract.test.ts runs it over git, patches and plain files, and test/jujutsu over jj.
import { expect, test } from "bun:test";
import { rmSync } from "node:fs";
import { join } from "node:path";
import type { Scope } from "../../shared/protocol/index.ts";
import { type Files, numbered, type Repo } from "../support/repo.ts";
import { changedLines, expectAgreement, list, surface } from "./support.ts";

const MOVED = numbered(9, "moved");
const EDITED = numbered(20).replace("line 10\n", "const ten = compute();\n");
const ODD = 'd é/a "b".txt';
const BEFORE: Files = { "a.ts": numbered(20), [ODD]: "one\r\n", from: MOVED, gone: "g\n", image: "\0a", same: "s\n" };
const AFTER: Files = { "a.ts": EDITED, [ODD]: "two\r\nend", to: MOVED, new: "n\n", image: "\0b", same: "s\n" };
const LISTED = [
  "modified a.ts +1 -1",
  `modified ${ODD} +2 -1`,
  "deleted gone +0 -1",
  "modified image binary",
  "added new +1 -0",
  "renamed from → to +0 -0",
];

export interface Opened {
  repo: Repo;
  scope: Scope;
  /** Saves files on the new side. Left out where that cannot change. */
  save?(files: Files): void;
}

/** Turns a folder that holds `before` into one that holds `after`. */
export function change<R extends Repo>(repo: R, before: Files, after: Files): R {
  for (const path of Object.keys(before)) if (!(path in after)) rmSync(join(repo.root, path));
  return repo.write(after);
}

export function keepsTheContract(name: string, open: (before: Files, after: Files) => Promise<Opened>) {
  test(`${name}: files, blocks, texts, marks and comments are right, follow saves, and outlast the server`, async () => {
    const { repo, scope, save } = await open(BEFORE, AFTER);
    const client = repo.client();
    expect(await list(client, scope)).toEqual(LISTED);
    const fileAt = (path: string) => client.request("review/file", { scope, path });
    expect(changedLines(await fileAt(ODD))).toEqual(["-1 one", "+1 two", "+2 end"]);
    for (const path of ["a.ts", ODD, "gone", "new"]) await expectAgreement(client, await fileAt(path));
    expect(await fileAt("image")).toMatchObject({ binary: true, blocks: [] });
    await expect(fileAt("nowhere")).rejects.toThrow("not a file in this scope");

    for (const side of ["new", "old"] as const)
      await client.request("thread/add", { place: { scope, path: "a.ts", line: 10, side }, body: side });
    await client.request("review/markViewed", { scope, path: "a.ts", viewed: true });
    await repo.killServer();
    const places = async () =>
      (await client.request("thread/list", {})).map(({ body, line, stale }) => `${body} ${line} ${stale}`).sort();
    expect(await places()).toEqual(["new 10 false", "old 10 false"]);
    expect((await fileAt("a.ts")).viewed).toBe(true);
    const { text } = await repo.agent().request("context/get", { session: { agent: "claude", id: "one" } });
    expect(text).toContain("const ten = compute();");
    if (!save) return;

    const { shows } = await surface(client, scope);
    save({ "a.ts": `// top\n${EDITED}` });
    await shows(LISTED.with(0, "modified a.ts +2 -1"));
    expect([await places(), (await fileAt("a.ts")).viewed]).toEqual([["new 11 false", "old 10 false"], undefined]);
    save({ "a.ts": numbered(20).replace("line 10\n", "") });
    expect((await places())[0]).toEndWith("true");
  });
}
