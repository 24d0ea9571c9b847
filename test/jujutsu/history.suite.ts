import { expect, test } from "bun:test";
import { changes, list } from "../diff/support.ts";
import { JjWorkspace } from "./workspace.ts";

const commit = (revision: string) => ({ kind: "commit", revision }) as const;
const ODD = 'a (b) "c".txt';

test("revsets work wherever a revision does, and one that ends in @ shows edits that jj has not seen", async () => {
  const repo = new JjWorkspace("not colocated", { a: "a\n" });
  repo.write({ b: "b\n" }).commit("one").write({ c: "c\n" }).commit("two").write({ a: "live\n" });
  const client = repo.client();
  const [a, b, c] = ["modified a +1 -1", "added b +1 -0", "added c +1 -0"];
  const expected = {
    "@-": [c],
    HEAD: [c],
    "subject(one)": [b],
    "main..@-": [b, c],
    "@": [a],
    "main..@": [a, b, c],
    main: ["added a +1 -0"],
  };
  for (const [revset, files] of Object.entries(expected)) expect(await list(client, commit(revset))).toEqual(files);
  expect(await list(client, { kind: "branch", base: "@--" })).toEqual([a, c]);
  for (const [revset, cause] of [
    ["nope", "doesn't exist"],
    ["none()", "names no commit"],
    ["main | @-", "has gaps"],
    ["--help", "names no commit"],
  ])
    await expect(list(client, commit(revset))).rejects.toThrow(cause);

  for (const [revset, path] of [
    ["@-", "c"],
    ["main..@-", "b"],
    ["@", "a"],
  ])
    await client.request("thread/add", { place: { scope: commit(revset), path, line: 1 }, body: "why?" });
  repo.jj("describe", "-m", "rewritten", "-r", "@--");
  expect((await client.request("thread/list", {})).map(({ stale }) => stale)).toEqual([false, false, false]);
});

test("a merge is compared with its parents merged, and a conflict is shown as jj writes it", async () => {
  const repo = new JjWorkspace("colocated", { [ODD]: "base\n", gone: "g\n" });
  repo
    .write({ [ODD]: "left\n", left: "l\n" })
    .commit("left")
    .jj("new", "main");
  repo
    .write({ [ODD]: "right\n", right: "r\n" })
    .commit("right")
    .jj("new", "subject(left)", "subject(right)");
  const before = repo.stored();
  const client = repo.client();
  expect((await client.request("review/snapshot", {})).scopeLabel).toBe("Working copy, against its 2 parents merged");
  expect(await list(client)).toEqual([`conflicted ${ODD} +0 -0`]);
  expect(repo.stored()).toEqual(before);

  repo.commit("still conflicted");
  expect(await list(client, commit("@-"))).toEqual([]);
  expect((await list(client, commit("main..@-"))).map((line) => line.replace(/ \+.*/, ""))).toEqual([
    `modified ${ODD}`,
    "added left",
    "added right",
  ]);
  repo.write({ [ODD]: "both\n" }).jj("file", "chmod", "x", "gone");
  repo.jj("squash");
  expect(await list(client)).toEqual([]);
  expect((await list(client, commit("@-"))).map((line) => line.split(" +")[0])).toEqual([
    `modified ${ODD}`,
    "modified gone",
  ]);
  expect(await changes(client, ODD, commit("@-"))).toEqual(
    expect.arrayContaining([expect.stringMatching(/^-1 <<<<<<</), "+1 both"]),
  );
});

test("a stale workspace is compared with what its files came from, and concurrent operations are not merged", async () => {
  const repo = new JjWorkspace("an added workspace", { a: "a\n" });
  repo.write({ b: "b\n" }).jj("status");
  repo.jj("-R", repo.mainRoot, "restore", "--into", "main", "--from", "root()");
  repo.jj("--at-operation=@-", "bookmark", "create", "concurrent", "-r", "main");
  const before = repo.stored();
  expect(await list(repo.client())).toEqual(["added b +1 -0"]);
  expect(await list(repo.client(), commit("root()"))).toEqual([]);
  expect(repo.stored()).toEqual(before);
});

test("the main workspace leaves out a nested one, and files outside its sparse patterns are not deleted", async () => {
  const repo = new JjWorkspace("not colocated", { "in/a": "a\n", "out/b": "b\n" });
  repo.jj("workspace", "add", "in/nested");
  repo.jj("sparse", "set", "--clear", "--add", "in");
  const client = repo.client();
  expect(await client.request("review/snapshot", {})).toMatchObject({ files: [], skipped: [{ path: "in/nested" }] });
  repo.jj("sparse", "reset");
  repo.write({ "out/b": "edited\n" });
  expect(await list(client)).toEqual(["modified out/b +1 -1"]);
});

test("bytes are compared as jj stores them, whatever the attributes say", async () => {
  const repo = new JjWorkspace("colocated", { ".gitattributes": "* text\n", a: "a\r\n", b: "b\n" });
  repo.write({ b: "b\r\n" });
  expect(await list(repo.client())).toEqual(["modified b +1 -1"]);
});

test("in a colocated repository, git's commits and names count before jj has heard of them", async () => {
  const repo = new JjWorkspace("colocated", { a: "a\n" }).write({ a: "by git\n" });
  const client = repo.client();
  expect(await list(client)).toEqual(["modified a +1 -1"]);
  repo.git("commit", "-qam", "by git");
  expect(await list(client)).toEqual([]);
  for (const scope of [commit("HEAD"), commit("HEAD^..HEAD"), { kind: "branch" } as const])
    expect(await list(client, scope)).toEqual(["modified a +1 -1"]);
});

test("without jj, a colocated repository is read through git, and another says what is missing", async () => {
  const [colocated, other] = [new JjWorkspace("colocated", { a: "a\n" }), new JjWorkspace("not colocated")];
  const env = { PATH: "/usr/bin:/bin" };
  expect((await colocated.write({ a: "b\n" }).json(["status"], { env })).stats.files).toBe(1);
  expect((await other.run(["status"], { env })).stderr).toContain("jj was not found");
});
