import { expect, test } from "bun:test";
import { McpAgent, pendingId } from "../support/mcp.ts";
import { Repo } from "../support/repo.ts";
import { until } from "../support/wait.ts";

const PLAN = { title: "Cache", markdown: "# Cache\n\nAdd one.\n" };

test("with no surface the plan stays pending, and the answer says how to open the review", async () => {
  const repo = new Repo({});
  const answer = await (await McpAgent.start(repo)).call("plan_review", PLAN);
  expect(answer).toContain(`lookover -C ${repo.root}`);
  expect(await repo.json(["plan", "list"])).toMatchObject([{ id: pendingId(answer), state: "pending" }]);
});

test("a decision made between two rounds of waiting arrives by id, and then the same plan starts a new review", async () => {
  const repo = new Repo({});
  const person = repo.client({ role: "user", surface: "terminal" });
  await person.connect();
  const agent = await McpAgent.start(repo, { args: ["--wait", "0"] });
  const id = pendingId(await agent.call("plan_review", PLAN));
  expect(pendingId(await agent.call("plan_review", PLAN))).toBe(id);
  await person.request("plan/decide", { id, revision: 1, outcome: "approved", comments: ["and a test"] });
  await repo.killServer();
  expect(await agent.call("plan_review", { id })).toMatch(/approved[\s\S]*and a test/);
  expect(pendingId(await agent.call("plan_review", PLAN))).toBeDefined();
});

test("a cancelled call loses nothing, even if the agent comes back through a new MCP server", async () => {
  const repo = new Repo({});
  const person = repo.client({ role: "user", surface: "terminal" });
  await person.connect();
  const first = await McpAgent.start(repo);
  const cancel = new AbortController();
  const call = first.sdk
    .callTool({ name: "plan_review", arguments: PLAN }, undefined, { signal: cancel.signal })
    .catch(() => {});
  const { id } = await until(async () => (await person.request("plan/list", {}))[0]);
  cancel.abort();
  await call;
  await first.sdk.close();
  await person.request("plan/decide", { id, revision: 1, outcome: "rejected", reason: "too soon" });
  expect(await (await McpAgent.start(repo)).call("plan_review", PLAN)).toContain("too soon");
});

test("an agent that is started again takes its plan up by waiting on its id", async () => {
  const repo = new Repo({});
  const person = repo.client();
  const first = await McpAgent.start(repo);
  const id = pendingId(await first.call("plan_review", PLAN));
  await first.sdk.close();
  await until(async () => (await person.request("gate/list", {})).length === 0);
  await (await McpAgent.start(repo, { args: ["--wait", "0"] })).call("plan_review", { id });
  expect(await person.request("gate/list", {})).toMatchObject([{ planId: id }]);
});

test.each([
  [{}, "give `title` and `markdown`"],
  [{ id: "p9" }, "p9"],
  [{ title: "Big", markdown: "x".repeat(1024 * 1024 + 1) }, "1 MiB"],
])("a bad call is refused and submits nothing (%#)", async (args, cause) => {
  const repo = new Repo({});
  expect(await (await McpAgent.start(repo)).attempt("plan_review", args)).toMatchObject({
    isError: true,
    text: expect.stringContaining(cause),
  });
  expect(await repo.json(["plan", "list"])).toEqual([]);
});
