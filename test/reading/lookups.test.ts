import { expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { McpAgent } from "../support/mcp.ts";
import { Repo } from "../support/repo.ts";

function branched(): Repo {
  const repo = new Repo({ "server/a.ts": "a\n", "b.md": "b\n" });
  repo.git("switch", "-q", "-c", "topic");
  repo.write({ "server/a.ts": "one\n" }).commit("First\n\nWhy it is needed.\n\nAt length.");
  repo.write({ "b.md": "two\n" }).commit("Second");
  return repo.write({ "server/c.test.ts": 'it.skip("x", () => {});\n' });
}

test("revisions and pathspecs are read as git diff reads them", async () => {
  const repo = branched();
  const paths = async (line: string, folder = ""): Promise<string[]> => {
    const { stdout } = await repo.run(line.split(" "), { cwd: join(repo.root, folder) });
    return [...stdout.matchAll(/^[MA?] (\S+)/gm)].map(([, path]) => path);
  };
  expect(await paths("main")).toEqual(["b.md", "server/a.ts", "server/c.test.ts"]);
  expect(await paths("main..topic -- server")).toEqual(["server/a.ts"]);
  expect(await paths("status main topic -- :!server")).toEqual(["b.md"]);
  expect(await paths("status HEAD^!")).toEqual(["b.md"]);
  expect(await paths("-- server")).toEqual(["server/c.test.ts"]);
  expect(await paths("status --branch -- *.test.ts ../b.md", "server")).toEqual(["b.md", "server/c.test.ts"]);
  expect((await repo.run(["main", "--", "b.md"])).stdout).toContain("Outside these paths: 2 files, +2 -1");
  expect((await repo.run(["flags", "main", "--", "server"])).stdout).toContain("Test skipped  server/c.test.ts:1");
  expect((await repo.run(["flags", "--json", "--", "b.md"])).stdout).toBe("[]\n");
  expect(await repo.run(["status", "main", "--staged"])).toMatchObject({ code: 2 });
  expect(await repo.run(["--", "../outside"])).toMatchObject({ code: 1, stderr: expect.stringContaining("outside") });
});

test("a branch's commits come with their whole messages, and a comment on one names it to the agent", async () => {
  const repo = branched();
  const commits = await repo.json(["commits"]);
  expect(commits.map(({ message }) => message)).toEqual(["First\n\nWhy it is needed.\n\nAt length.", "Second"]);
  await repo
    .client()
    .request("thread/add", { place: { scope: commits[0].scope, path: "server/a.ts", line: 1 }, body: "Why?" });
  const agent = await McpAgent.start(repo);
  expect(await agent.review("current")).toContain(`written on commit ${commits[0].id.slice(0, 12)}`);
  expect(await agent.review("flags")).toContain("Test skipped");
  expect(await repo.json(["commits", "main^!"])).toMatchObject([{ subject: "commit" }]);
});

test("search covers what is not ignored, and a word's likely definitions come first", async () => {
  const repo = new Repo({ "a.ts": "return total(1);\nsubtotal();\n", "kept.log": "Total É\n" });
  repo.write({
    ".gitignore": "*.log\n",
    "ignored.log": "total\n",
    "z.py": "x = 1\n  def total(a):\n",
    "-e.txt": "-e [a.*\n",
  });
  const client = repo.client();
  const found = async (text: string) =>
    (await client.request("search/text", { text })).hits.map(({ path, line }) => `${path}:${line}`);
  expect(await found("total")).toEqual(["a.ts:1", "a.ts:2", "kept.log:1", "z.py:2"]);
  expect(await found("Total")).toEqual(["kept.log:1"]);
  expect(await found("é")).toEqual(["kept.log:1"]);
  expect(await found("-e [a.*")).toEqual(["-e.txt:1"]);
  expect((await client.request("search/uses", { word: "total", near: "a.ts" })).hits).toEqual([
    { path: "z.py", line: 2, text: "def total(a):", definition: true },
    { path: "a.ts", line: 1, text: "return total(1);" },
  ]);
  repo.write({ "many.txt": "total\n".repeat(600) });
  expect(await client.request("search/text", { text: "total" })).toMatchObject({ more: true, hits: { length: 500 } });
});

test("a change that cannot be seen is said in words, and a binary file gives its sizes", async () => {
  const cases = [
    ["a\nb\n", "a\r\nb\r\n", "line endings LF → CRLF on 2 lines"],
    ["a\n", "\ufeffa\n", "byte order mark added"],
    ["a  \nb\n", "a\nb", "final newline removed; trailing spaces removed on 1 line"],
    ["\ta\n", "    a\n", "tabs → spaces on 1 line"],
    ["a b\n", "a\u00a0b\n", "invisible characters changed on 1 line"],
    ["a\n", "b\n", undefined],
  ];
  const side = (at: number) => Object.fromEntries(cases.map((each, n) => [`${n}.txt`, each[at]]));
  const picture = readFileSync(join(import.meta.dir, "../../docs/images/plan.png"));
  const resized = (width: number) => new Bun.Image(picture).resize(width, 10, { fit: "fill" }).png().bytes();
  const repo = new Repo({ ...side(0), "a.bin": new Uint8Array(10), "a.png": await resized(20) });
  repo.write({ ...side(1), "a.bin": new Uint8Array(2048), "a.png": await resized(40) });
  const file = (path: string) => repo.client().request("review/file", { path });
  for (const [n, [, , words]] of cases.entries()) expect((await file(`${n}.txt`)).unseen?.[0].text).toBe(words);
  expect((await file("a.bin")).sizes.text).toBe("10 bytes → 2 KiB");
  expect((await file("a.png")).sizes.text).toMatch(/^20×10, .* → 40×10, /);
});
