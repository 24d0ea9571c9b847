import { expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { numbered } from "../support/repo.ts";
import { review } from "./support.ts";

const edited = (from, to) => ({ "a.txt": numbered(20).replace(`${from}\n`, `${to}\n`) });

async function surface(repo) {
  const terminal = repo.client({ role: "user", surface: "terminal" });
  await terminal.connect();
  return terminal;
}

test("the context holds the scope, the selection, comments, the plan and the files, and no patch", async () => {
  const { repo, agent, person, decide, comment } = review();
  const claude = agent();
  await claude.delivered(await decide(await claude.submit(), "approved"));
  repo.write({ ...edited("line 12", "twelve"), "new.txt": "new\n" });
  await comment("Why?\nSay more.", { path: "a.txt", line: 2, endLine: 6 });
  await claude.client.request("thread/add", { place: { path: "new.txt" }, body: "Mine" });
  await person.request("view/select", { scope: { kind: "worktree" }, path: "a.txt", line: 12 });
  expect((await claude.context()).replace(/Scope: [^;]+/, "Scope: …")).toBe(`<lookover_review_context>
The user's review in Lookover. Scope: …; 2 files, +2 -1.
Selected: a.txt:12, diff block 1
Comments: 2 open, 0 of them stale.
Plan p1 ("Add a cache"), revision 1: approved by the user, so it may be implemented.
New comments, newest first:
- c1 on a.txt:2-6
  | line 2
  | line 3
  | line 4
  (2 more not shown)
  user (new):
  > Why?
  > Say more.
Open comments:
- c2 on new.txt (the whole file)
  agent claude:
  > Mine
Files since plan p1 was approved (\`lookover plan coverage\` lists all):
- in the plan and changed: a.txt
- changed, not in the plan: new.txt
Changed files:
- M a.txt +1 -1; blocks 1: lines 9-15 in line 8
- ? new.txt +1 -0; blocks 1: lines 1-1
Deal with each of the user's comments, and answer it with the review tool's comment_reply.
</lookover_review_context>`);
});

test("hooks add nothing while nobody reviews; with a surface, prompts and requests get the context and tools do not", async () => {
  const { repo, agent } = review();
  repo.write(edited("line 3", "three"));
  const claude = agent();
  const told = async () => {
    const events = [];
    for (const event of ["start", "prompt", "tool-done", "request", "request", "compacted", "tool-done", "stop"]) {
      if (await claude.hears(event)) events.push(event);
    }
    return events;
  };
  expect(await told()).toEqual([]);
  await surface(repo);
  expect(await told()).toEqual(["prompt", "request", "request", "compacted"]);
});

test("a comment reaches one of two agents once, and again when it is reworded or answered", async () => {
  const { agent, person, comment } = review();
  const [claude, codex] = [agent(), agent({ agent: "codex", id: "c" })];
  const { id } = await comment("First");
  expect(await claude.hears("tool-done")).toContain("> First");
  for (const each of [claude, codex]) {
    expect([await each.hears("tool-done"), await each.hears("stop")]).toEqual([undefined, undefined]);
  }
  await person.request("thread/edit", { id, body: "Second" });
  expect(await claude.hears("tool-done")).toContain("user (new wording):\n  > Second");
  await claude.client.request("thread/reply", { id, body: "Done" });
  expect(await claude.hears("tool-done")).toBeUndefined();
  await person.request("thread/reply", { id, body: "Not quite" });
  expect(await claude.hears("tool-done")).toContain("agent claude:\n  > Done\n  user (new):\n  > Not quite");
});

test("a text comes again until its receipt is back, and a receipt outlasts kill -9", async () => {
  const { repo, agent, comment } = review();
  const claude = agent();
  await comment("Mind this");
  const ask = () => claude.client.request("session/event", { session: claude.session, event: "tool-done" });
  await ask();
  const { text, receipt } = await ask();
  expect(text).toContain("Mind this");
  await repo.killServer();
  await claude.client.request("context/delivered", { receipt });
  expect(await ask()).toEqual({});
  await expect(claude.client.request("context/delivered", { receipt: "{" })).rejects.toThrow("not a receipt");
});

test("a comment whose line was rewritten, and whose review was closed, arrives with the next prompt and its code", async () => {
  const { repo, agent, person, comment } = review();
  repo.write(edited("line 3", "const total = 3"));
  await comment("Name it better");
  await person.close();
  await repo.stopServer();
  repo.write(edited("line 3", "let sum = 4"));
  expect(await agent().hears("prompt")).toContain(
    "(stale: edited)\n  was | const total = 3\n  now | let sum = 4\n  user (new):\n  > Name it better",
  );
});

test("of 100 comments, those left out come next time, and a new one comes before all the old", async () => {
  const { agent, person, comment } = review();
  const claude = agent();
  const bodies = Array.from({ length: 100 }, (_, index) => `old ${index} ${"x".repeat(150)}`);
  await person.request("thread/import", { comments: bodies.map((body) => ({ path: "a.txt", line: 3, body })) });
  const texts = [];
  for (let text = await claude.hears("tool-done"); text; text = await claude.hears("tool-done")) texts.push(text);
  expect(texts[0]).toMatch(/Left out: \d+ new comments/);
  expect(
    texts
      .join()
      .match(/old \d+ x+/g)
      .sort(),
  ).toEqual(bodies.sort());
  await comment("The new one");
  const context = await claude.context();
  expect(context).toMatch(/The new one[\s\S]*old \d+[\s\S]*Left out: \d+ open comments/);
  for (const text of [...texts, context]) expect(Buffer.byteLength(text)).toBeLessThanOrEqual(8000);
});

test("a comment too long for any block is an excerpt, and whole in the pages of its thread", async () => {
  const { agent, comment } = review();
  const claude = agent();
  const { id } = await comment(`${"語".repeat(20_000)}\nthe end`);
  expect(await claude.hears("stop")).toContain(`comment_list with id "${id}"`);
  expect(await claude.hears("stop")).toBeUndefined();
  const pages = [];
  do pages.push((await claude.client.request("context/threads", { id, page: pages.length + 1 })).text);
  while (pages.at(-1).includes("Call again"));
  expect(pages.join().match(/語/g)).toHaveLength(20_000);
  expect(pages.at(-1)).toEndWith("> the end");
  for (const page of pages) expect(Buffer.byteLength(page)).toBeLessThan(10_200);
});

test("a decision made after the agent stopped waiting comes with its next hook, once", async () => {
  const { agent, decide } = review();
  const claude = agent();
  const plan = await claude.submit();
  await decide(plan, "approved", { markdown: "# Mine", comments: ["Be brief"] });
  expect(await claude.hears("tool-done")).toMatch(/approved plan p1[\s\S]*> Be brief\n<lookover_plan>\n# Mine/);
  expect(await claude.hears("tool-done")).toBeUndefined();
  expect((await claude.submit()).id).toBe("p2");
});

test("a channel that is not stored repeats a decision and a sent review until the turn ends", async () => {
  const { agent, person, decide } = review();
  const opencode = agent({ agent: "opencode", id: "s" });
  const request = () => opencode.client.request("session/event", { session: opencode.session, event: "request" });
  await decide(await opencode.submit(), "approved", { comments: ["Be brief"] });
  await person.request("verdict/send", { verdict: "request-changes", summary: "More tests" });
  expect((await request()).approvedExitAgent).toBe("build");
  await opencode.hears("request");
  const repeated = await request();
  expect(repeated.approvedExitAgent).toBeUndefined();
  expect(repeated.text.match(/Be brief|More tests/g)).toEqual(["Be brief", "More tests"]);
  expect(await opencode.hears("stop")).toBeUndefined();
  expect(await request()).toEqual({});
});

test("a review sent to all outlasts kill -9, reaches each session once with the comments, and counts as a look", async () => {
  const { repo, agent, person, comment } = review();
  repo.write(edited("line 3", "three"));
  const [claude, codex] = [agent(), agent({ agent: "codex", id: "c" })];
  expect([await claude.verdict(0), await codex.verdict(0)]).toEqual([null, null]);
  await comment("Rename this");
  const waiting = claude.verdict();
  await expect(claude.client.request("verdict/send", { verdict: "approve" })).rejects.toThrow("only the person");
  await person.request("verdict/send", { verdict: "request-changes", summary: "Nearly", to: "all" });
  expect((await waiting).text).toMatch(/requests changes[\s\S]*> Nearly[\s\S]*> Rename this/);
  await repo.killServer();
  expect((await codex.verdict()).review).toMatchObject({ verdict: "request-changes", summary: "Nearly" });
  expect([await claude.verdict(0), await agent({ agent: "gemini", id: "g" }).verdict(0)]).toEqual([null, null]);
  expect((await person.request("review/snapshot", { scope: { kind: "since-look" } })).files).toEqual([]);
});

test("approving the changes approves no plan, and a long summary is whole in the file that is named", async () => {
  const { agent, person } = review();
  const claude = agent();
  await claude.submit();
  const summary = "Good. ".repeat(5000);
  await person.request("verdict/send", { verdict: "approve", summary });
  const [, file] = /The whole is in (\S+)\./.exec((await claude.verdict()).text);
  expect(readFileSync(file, "utf8")).toContain(summary);
  expect((await claude.gate()).allowed).toBe(false);
});

test("a plan that was approved with edits goes on saying where those are", async () => {
  const { agent, person } = review();
  const claude = agent();
  const { id } = await claude.submit();
  await claude.delivered(
    await person.request("plan/decide", { id, revision: 1, outcome: "approved", markdown: "# Less" }),
  );
  expect(await claude.context()).toContain('with edits or comments, which plan_review with id "p1" repeats');
});
