import { expect, test } from "bun:test";
import fc from "fast-check";
import { McpAgent } from "../support/mcp.ts";
import { numbered, Repo } from "../support/repo.ts";
import { changedLines, linesFrom } from "./support.ts";

test("a round tells changed, replied and untouched threads apart, and lists what nobody asked for", async () => {
  const repo = new Repo({ "a.txt": "", "b.txt": numbered(3) }).write({ "a.txt": numbered(40) });
  const [person, agent] = [repo.client(), await McpAgent.start(repo)];
  expect(await repo.json(["round"])).toEqual({ threads: [], unasked: [] });
  for (const line of [5, 6, 20, 30])
    await person.request("thread/add", { place: { path: "a.txt", line }, body: "Fix" });
  await person.request("verdict/send", { verdict: "request-changes" });
  repo.write({ "a.txt": `top\n${numbered(40).replace("line 5\n", "five\n").replace("line 38\n", "")}` });
  repo.git("mv", "b.txt", "c.txt");
  await agent.review("comment_reply", { id: "c3", body: "It is right as it is." });
  await agent.review("comment_resolve", { id: "c4" });
  // Neither a commit nor a viewed mark hides any of it.
  await person.request("review/markViewed", { path: "a.txt", viewed: true });
  repo.commit();
  const round = await repo.json(["round"]);
  expect(round.threads.map(({ id, outcome, text }) => [id, outcome, text]).sort()).toEqual([
    ["c1", "changed", "Changed"],
    ["c2", "untouched", "Untouched"],
    ["c3", "replied", "Replied, with no change here"],
    ["c4", "untouched", "Resolved with no change"],
  ]);
  expect(round.unasked).toEqual([
    { path: "a.txt", side: "new", line: 1, endLine: 1 },
    { path: "a.txt", side: "old", line: 38, endLine: 38 },
    { path: "c.txt", side: "new" },
  ]);
  expect(await agent.review("round")).toContain("4 threads: 1 changed, 1 replied, 2 untouched; 3 changes that nobody");
  await person.request("thread/resolve", { id: "c4", resolved: true });
  const { threads } = await person.request("round/get", {});
  expect(threads.filter(({ confirmed }) => confirmed).map(({ id }) => id)).toEqual(["c4"]);
});

test("an approval does not ask again for what the agent has had", async () => {
  const repo = new Repo({ "a.txt": "" }).write({ "a.txt": numbered(9) });
  const [person, agent] = [repo.client(), await McpAgent.start(repo)];
  const add = (line, when = undefined) =>
    person.request("thread/add", { place: { path: "a.txt", line }, body: "Fix", when });
  await add(2);
  await person.request("verdict/send", { verdict: "request-changes" });
  repo.write({ "a.txt": numbered(9).replace("line 2\n", "two\n") });
  await agent.review("comment_reply", { id: "c1", body: "Done." });
  await add(5);
  await add(8, "on-send");
  await person.request("verdict/send", { verdict: "approve" });
  expect((await repo.json(["round"])).threads.map(({ id }) => id).sort()).toEqual(["c2", "c3"]);
});

test("asking to undo a change is a comment that quotes it, and writes no file", async () => {
  const edited = numbered(9).replace("line 3\n", "three\n").replace("line 6\n", "");
  const repo = new Repo({ "a.txt": numbered(9) }).write({ "a.txt": edited });
  const ask = (more = {}) => repo.client().request("round/askUndo", { path: "a.txt", block: 1, ...more });
  expect(await ask()).toMatchObject({
    line: 3,
    body: expect.stringContaining("-line 3\n+three\n line 4\n line 5\n-line 6\n```"),
  });
  const narrowed = await ask({ only: { side: "old", line: 6 } });
  expect(narrowed).toMatchObject({ side: "old", line: 6, body: "Please undo this change.\n\n```diff\n-line 6\n```" });
  await expect(ask({ stamp: "earlier" })).rejects.toThrow("has changed since");
  expect(repo.read("a.txt")).toBe(edited);
});

test("in any round, each changed line is either at a comment or one that nobody asked for", async () => {
  const edit = fc.record({ at: fc.nat(29), removes: fc.nat(3), adds: fc.nat(3) });
  const comment = fc.record({ line: fc.integer({ min: 1, max: 27 }), more: fc.nat(3) });
  const file = fc.record({ edits: fc.array(edit, { maxLength: 5 }), comments: fc.array(comment, { maxLength: 3 }) });
  const files = fc.sample(file, { numRuns: 60, seed: 16 }).map((each, n) => ({ ...each, path: `f${n}.txt` }));
  const repo = new Repo({ "kept.txt": "" }).write(
    Object.fromEntries(files.map(({ path }) => [path, numbered(30, path)])),
  );
  const person = repo.client();
  const comments = files.flatMap(({ path, comments }) =>
    comments.map(({ line, more }) => ({ path, line, endLine: line + more, body: "Fix" })),
  );
  const { ids } = await person.request("thread/import", { comments });
  await person.request("verdict/send", { verdict: "request-changes" });
  for (const { path, edits } of files) {
    const lines = numbered(30, path).split(/(?<=\n)/);
    for (const [n, { at, removes, adds }] of edits.entries())
      lines.splice(at, removes, ...linesFrom(1, adds).map((k) => `new ${n} ${k}\n`));
    repo.write({ [path]: lines.join("") });
  }
  const round = await person.request("round/get", {});
  const linesOf = ({ path, side, line, endLine, replaces }): string[] => [
    ...linesFrom(line, endLine).map((n) => `${path} ${side} ${n}`),
    ...(replaces ? linesFrom(replaces.line, replaces.endLine).map((n) => `${path} old ${n}`) : []),
  ];
  const asked = new Set(round.threads.flatMap(({ changes }) => changes.flatMap(linesOf)));
  const all = await changedLines(person, round.scope);
  expect([...asked, ...round.unasked.flatMap(linesOf)].sort()).toEqual(all.sort());
  expect(Math.min(asked.size, round.unasked.length)).toBeGreaterThan(20);
  for (const [n, { path, line, endLine }] of comments.entries()) {
    const own = linesFrom(line, endLine).filter((each) => all.includes(`${path} old ${each}`));
    const found = round.threads.find(({ id }) => id === ids[n]).changes.flatMap(linesOf);
    expect(found).toEqual(expect.arrayContaining(own.map((each) => `${path} old ${each}`)));
    const nearby = linesFrom(line - 1, endLine + 1).map((each) => `${path} ${each}\n`);
    if (repo.read(path).includes(nearby.join(""))) expect(found).toEqual([]);
  }
});
