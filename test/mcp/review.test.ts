import { expect, test } from "bun:test";
import { join } from "node:path";
import { McpAgent } from "../support/mcp.ts";
import { numbered, Repo, tempDir } from "../support/repo.ts";
import { until } from "../support/wait.ts";

async function reviewed() {
  const repo = new Repo({ "a.txt": numbered(40), "b.txt": numbered(3, "b") });
  repo.write({
    "a.txt": numbered(40).replace("line 5\n", "line 5\nfive\n").replace("line 30\n", ""),
    "b.txt": numbered(4, "b"),
  });
  return { repo, agent: await McpAgent.start(repo), person: repo.client({ role: "user", surface: "terminal" }) };
}

test("the server offers two tools, and the planning rules as its instructions", async () => {
  const { agent } = await reviewed();
  expect((await agent.sdk.listTools()).tools.map((tool) => tool.name)).toEqual(["review", "plan_review"]);
  expect(agent.sdk.getInstructions()).toContain("plan_review");
});

test("the tool that can delete threads is not called read-only", async () => {
  const { agent } = await reviewed();
  expect((await agent.sdk.listTools()).tools.map(({ annotations }) => annotations.readOnlyHint)).toEqual([false, true]);
});

test("a client that starts the server elsewhere and offers roots gets the review of its repository", async () => {
  const repo = new Repo({ "a.txt": "a\n" }, "a folder").write({ "new.txt": "new\n" });
  const agent = await McpAgent.start(repo, { cwd: repo.home, roots: [repo.home, repo.root] });
  expect(await agent.review("current")).toContain("new.txt");
});

test.each(["current", "summary", "reload"])("%s returns the context, which delivers its comments", async (action) => {
  const { repo, agent, person } = await reviewed();
  await person.request("thread/add", { place: { path: "a.txt", line: 6 }, body: "why five?" });
  repo.write({ "late.txt": "late\n" });
  const context = await agent.review(action);
  for (const part of ["<lookover_review_context>", "why five?", "a.txt:6", "late.txt"]) expect(context).toContain(part);
  expect(await person.request("thread/list", {})).toMatchObject([{ delivered: true, deliveredTo: ["test-agent"] }]);
});

test("file sums up a file, the selected one by default, and gives the patch only when asked", async () => {
  const { repo, agent, person } = await reviewed();
  const summary = await agent.review("file", { path: join(repo.root, "a.txt") });
  expect(summary).toStartWith("a.txt: modified, +1 -1, 2 diff blocks\nblock 1: +1 -0");
  expect(summary).not.toContain("+five");
  await person.request("view/select", { scope: { kind: "worktree" }, path: "b.txt" });
  expect(await agent.review("file", { includePatch: true })).toContain("+b 4\n");
});

test("a long patch comes in pages that lose nothing", async () => {
  const { repo, agent } = await reviewed();
  const text = `${numbered(2000, "日本")}${"長".repeat(9000)}\n`;
  repo.write({ "long.txt": text });
  const first = await agent.review("file", { path: "long.txt", includePatch: true });
  const count = Number(/Page 1 of (\d+)/.exec(first)[1]);
  let patch = "";
  for (let page = 1; page <= count; page++) {
    const answer = await agent.review("file", { path: "long.txt", includePatch: true, page });
    expect(Buffer.byteLength(answer)).toBeLessThan(10_500);
    patch += answer.split("\n").slice(2).join("\n");
  }
  expect(patch).toEndWith(text.replace(/^(?=.)/gm, "+"));
});

test("navigate walks blocks and files, and moves the person's cursor unless they are typing", async () => {
  const { agent, person } = await reviewed();
  const revealed = [];
  person.on("view/reveal", ({ selection }) => revealed.push(selection));
  await person.connect();
  expect(await agent.review("navigate", { path: "a.txt" })).toBe("Selected a.txt:6, diff block 1.");
  expect(await agent.review("navigate", { direction: "next-block" })).toBe("Selected a.txt:30 (old), diff block 2.");
  expect(await agent.review("navigate", { direction: "next-block" })).toBe("Selected b.txt:4, diff block 1.");
  expect(await agent.review("navigate", { direction: "next-file" })).toBe("Selected b.txt:4, diff block 1.");
  expect(await agent.review("navigate", { direction: "previous-block" })).toBe(
    "Selected a.txt:30 (old), diff block 2.",
  );
  expect(await agent.review("navigate", { line: 15 })).toBe("Selected a.txt:15.");
  await until(() => revealed.at(-1)?.line === 15);
  await person.request("view/typing", { typing: true });
  expect(await agent.review("navigate", { path: "b.txt" })).toContain("is typing");
  expect(await person.request("view/selection", {})).toMatchObject({ path: "a.txt", line: 15 });
});

test("the selection follows its code, and outlives its view and the server", async () => {
  const { repo, agent, person } = await reviewed();
  const { newVersion } = await person.request("review/file", { path: "a.txt" });
  await person.request("view/select", {
    scope: { kind: "worktree" },
    path: "a.txt",
    side: "new",
    line: 6,
    version: newVersion,
  });
  person.close();
  await repo.stopServer();
  expect((await repo.json(["status"])).selection).toMatchObject({ path: "a.txt", line: 6, block: 1, side: "new" });
  repo.write({ "a.txt": `top\n${repo.read("a.txt")}` });
  expect(await agent.review("comment_add", { body: "here" })).toEndWith("on a.txt:7.");
});

test("an agent adds, lists, answers, resolves and clears comments under its own name", async () => {
  const { agent, person } = await reviewed();
  const { id } = await person.request("thread/add", { place: { path: "b.txt", line: 4 }, body: "needed?" });
  await agent.review("comment_add", { path: "a.txt", line: 5, endLine: 6, body: "note", side: null, id: "" });
  expect(await agent.review("comment_list", { path: "b.txt" })).toContain("needed?");
  await agent.review("comment_reply", { id, body: "yes" });
  await agent.review("comment_resolve", { id, body: "kept" });
  const author = { kind: "agent", name: "test-agent" };
  expect(await person.request("thread/list", {})).toMatchObject([
    { path: "a.txt", line: 5, endLine: 6, author },
    { id, resolved: true, replies: [{ body: "yes", author }, { body: "kept" }] },
  ]);
  expect(await agent.review("comment_clear", { staleOnly: true })).toBe("Cleared 0 threads.");
  expect(await agent.review("comment_clear", { path: "a.txt" })).toBe("Cleared 1 thread.");
  expect(await agent.review("comment_clear")).toBe("Cleared 1 thread.");
});

test("wait returns when the person sends the review", async () => {
  const { repo, agent, person } = await reviewed();
  const impatient = await McpAgent.start(repo, { args: ["--wait", "0"] });
  expect(await impatient.review("wait")).toContain("not sent the review yet");
  const waiting = agent.review("wait");
  await person.request("verdict/send", { verdict: "request-changes", summary: "one more pass" });
  expect(await waiting).toContain("one more pass");
});

test("a bad call gets one line, changes nothing, and the next one works", async () => {
  const { agent, person } = await reviewed();
  const bad = [
    [{ action: "approve" }, "action"],
    [{ action: "file", path: "nope" }, "nope"],
    [{ action: "file", path: "../../etc/passwd" }, "inside the repository"],
    [{ action: "file", path: "a.txt", page: 2 }, "past the end"],
    [{ action: "comment_add", path: "a.txt", line: 999, body: "x" }, "past the end"],
    [{ action: "comment_add", path: "a.txt", line: "one", body: "x" }, "line"],
    [{ action: "comment_add", path: "a.txt" }, "needs `body`"],
    [{ action: "comment_clear", id: "c1" }, "takes no `id`"],
    [{ action: "navigate", path: "a.txt", block: 3 }, "no diff block 3"],
    [{ action: "navigate" }, "say where to go"],
  ];
  for (const [args, cause] of bad) {
    const { text, isError } = await agent.attempt("review", args);
    expect({ isError, lines: text.split("\n").length }).toEqual({ isError: true, lines: 1 });
    expect(text).toContain(cause);
  }
  expect(await person.request("thread/list", {})).toEqual([]);
  expect(await agent.review("summary")).toContain("a.txt");
});

test("outside a repository the server starts, and a call says why it cannot work", async () => {
  const agent = await McpAgent.start(new Repo(), { cwd: tempDir() });
  expect(await agent.attempt("review", { action: "summary" })).toMatchObject({
    isError: true,
    text: expect.stringContaining("not in a git repository"),
  });
});
