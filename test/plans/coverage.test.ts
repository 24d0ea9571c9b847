import { expect, test } from "bun:test";
import { review } from "./support.ts";

const FILES = { "a.txt": "a\n", "src/b.ts": "b\n", "src/c.ts": "c\n", "old.txt": "o\n" };
const PLAN = "# Plan\n1. Change `a.txt`.\n2. Change b.ts.\n3. Add `docs/new.md`.\n";

async function approved() {
  const parts = review(FILES);
  const { repo, person, decide } = parts;
  repo.write({ "old.txt": "changed before\n" });
  const coverage = () => person.request("plan/coverage", {});
  const { plan } = await person.request("plan/submit", { markdown: "# Draft\nChange `src/c.ts`" });
  expect(await coverage()).toBeNull();
  await decide(plan, "approved", { markdown: PLAN });
  const listed = async () => (await person.request("plan/list", {})).map(({ id }) => id);
  return { ...parts, coverage, listed };
}

test("the plan as edited is held against what changed since the approval, through commits and kill -9", async () => {
  const { repo, coverage } = await approved();
  repo.write({ "a.txt": "A\n" }).commit();
  await repo.killServer();
  repo.write({ "src/b.ts": "B\n", "src/c.ts": "C\n" });
  expect(await coverage()).toEqual({
    planId: "p1",
    title: "Draft",
    headMoved: true,
    namedAndChanged: ["a.txt", "src/b.ts"],
    namedNotChanged: ["docs/new.md"],
    changedNotNamed: ["src/c.ts"],
    unsure: [],
  });
});

test("a later approval starts afresh", async () => {
  const { repo, agent, decide, coverage } = await approved();
  repo.write({ "a.txt": "A\n" });
  await decide(await agent().submit("# Next\nChange `a.txt` again"), "approved");
  expect(await coverage()).toMatchObject({ planId: "p2", headMoved: false, namedNotChanged: ["a.txt"] });
});

test("each session's plan counts, from its own approval, until that session has a newer one", async () => {
  const { repo, person, agent, decide } = review({ ...FILES, "d.txt": "d\n" });
  const [first, second] = [agent(), agent({ agent: "codex", id: "s2" })];
  const coverage = () => person.request("plan/coverage", {});
  await decide(await first.submit("# One\nChange `a.txt` and `src/b.ts`."), "approved");
  await coverage();
  repo.write({ "a.txt": "A\n", "old.txt": "stray\n" });
  await decide(await second.submit("# Two\nChange `src/c.ts` and `old.txt`."), "approved");
  await coverage();
  repo.write({ "src/b.ts": "B\n", "src/c.ts": "C\n" }).git("checkout", "-qb", "feature");
  await coverage();
  await repo.killServer();
  expect(await coverage()).toEqual({
    planId: "p2",
    title: "Two",
    otherPlans: [{ planId: "p1", title: "One" }],
    headMoved: false,
    namedAndChanged: ["a.txt", "src/b.ts", "src/c.ts"],
    namedNotChanged: ["old.txt"],
    changedNotNamed: ["old.txt"],
    unsure: [],
  });
  expect(await first.context()).toContain("Files since the plans p1, p2 were approved, for different sessions");
  expect((await repo.run(["plan", "coverage"])).stdout).toStartWith(
    'Since plan p1 "One" was approved, and\nsince plan p2',
  );

  await decide(await first.submit("# Three\nChange `d.txt`."), "approved");
  expect(await coverage()).toMatchObject({
    planId: "p3",
    otherPlans: [{ planId: "p2" }],
    namedAndChanged: ["src/c.ts"],
    changedNotNamed: [],
    unsure: ["src/b.ts"],
  });
  expect((await repo.run(["status"])).stdout).toMatch(/src\/b\.ts.*perhaps in the plan/);
});

test("the plan of a session that has ended gives way to the next approval", async () => {
  const { repo, person, agent, decide } = review(FILES);
  const first = agent();
  await decide(await first.submit("# One\nChange `a.txt`."), "approved");
  await first.client.request("session/event", { session: first.session, event: "end" });
  await decide(await agent({ agent: "codex", id: "s2" }).submit("# Two\nChange `src/c.ts`."), "approved");
  await person.request("plan/coverage", {});
  repo.write({ "a.txt": "A\n" });
  const { otherPlans, changedNotNamed } = await person.request("plan/coverage", {});
  expect([otherPlans, changedNotNamed]).toEqual([undefined, ["a.txt"]]);
});

test("a plan goes with its work to a new branch, and is still on the first one", async () => {
  const { repo, coverage, listed } = await approved();
  repo.git("checkout", "-qb", "feature");
  repo.write({ "a.txt": "A\n" });
  expect((await coverage()).namedAndChanged).toEqual(["a.txt"]);
  repo.commit().git("checkout", "-q", "main");
  expect(await listed()).toEqual(["p1"]);
});

test("a finished plan stays with its branch, and returns with it", async () => {
  const { repo, coverage, listed } = await approved();
  repo.write({ "a.txt": "A\n" }).commit();
  const before = await coverage();
  repo.git("checkout", "-qb", "other");
  expect([await listed(), await coverage()]).toEqual([[], null]);
  repo.write({ "x.txt": "x\n" }).commit();
  await repo.killServer();
  repo.git("checkout", "-q", "main");
  expect([await listed(), await coverage()]).toEqual([["p1"], before]);
});
