import { expect, test } from "bun:test";
import { McpAgent } from "../support/mcp.ts";
import { Repo } from "../support/repo.ts";
import { until } from "../support/wait.ts";

const NAMED = ["src/cache.ts", "src/client.ts", "src/store.ts", "test/cache.test.ts"];
const STRAY = "src/logger.ts";
const ALL = [...NAMED, STRAY].sort();
const PLAN =
  "# Cache the forecast\n\nAdd `src/cache.ts`, use it in `client.ts` and `src/store.ts`, and test it in `test/`.\n";

const module = (name: string, body: string) => `// ${name}\nexport function ${name}() {\n  ${body}\n}\n`;
const WORK = {
  "src/cache.ts": module("cache", "return remember(forecast, Infinity);"),
  "src/client.ts": module("client", "return cache();"),
  "src/store.ts": module("store", "return save(cache());"),
  "test/cache.test.ts": module("check", "expect(cache()).toBeDefined();"),
  [STRAY]: module("logger", "console.log(secrets);"),
};

test.each([
  ["one server", false],
  ["the server killed between every two steps", true],
])("three rounds of review, with %s", async (_, killing) => {
  const repo = new Repo({
    "src/client.ts": module("client", "return fetchForecast();"),
    "src/store.ts": module("store", "return save(fetchForecast());"),
    [STRAY]: module("logger", "console.log(level);"),
  });
  const agent = await McpAgent.start(repo);
  const person = repo.client({ role: "user", surface: "terminal" });
  const changedIn = async (scope: string) => (await repo.json(["status", scope])).files.map((file) => file.path);
  async function step<T>(act: () => T): Promise<Awaited<T>> {
    if (killing) {
      await person.request("server/status", {});
      await repo.killServer();
    }
    return await act();
  }

  // Round one: the plan.
  const answer = agent.plan("Cache the forecast", PLAN);
  const { id, revision } = await until(async () => (await person.request("plan/list", {}))[0]);
  await step(() => person.request("plan/decide", { id, revision, outcome: "approved" }));
  expect(await step(() => answer)).toMatch(/approved/);

  // Round two: the work, and its review.
  await step(() => repo.write(WORK));
  expect(await step(() => repo.json(["plan", "coverage"]))).toMatchObject({
    namedAndChanged: NAMED,
    namedNotChanged: [],
    changedNotNamed: [STRAY],
    headMoved: false,
  });
  expect(await step(() => agent.review("current"))).toMatch(/not in the plan: src\/logger\.ts/);
  for (const path of ALL) await step(() => person.request("review/markViewed", { path, viewed: true }));
  expect(await step(() => changedIn("--since-look"))).toEqual([]);
  await step(() => repo.json(["comment", "add", "src/cache.ts:3", "It must expire"]));
  await step(() => repo.json(["comment", "add", `${STRAY}:3`, "Do not log that"]));
  await step(() => person.request("verdict/send", { verdict: "request-changes", summary: "Two things" }));
  const sent = await step(() => agent.review("wait"));
  for (const words of ["Two things", "It must expire", "Do not log that"]) expect(sent).toContain(words);

  // Round three: one fix, with a commit halfway.
  await step(() => {
    repo.git("add", "src/client.ts", "src/store.ts");
    repo.git("commit", "-m", "Use the cache");
  });
  await step(() => repo.write({ "src/cache.ts": module("cache", "return remember(forecast, TEN_MINUTES);") }));
  expect(await step(() => changedIn("--since-look"))).toEqual(["src/cache.ts"]);
  const { blocks } = await step(() => repo.json(["file", "src/cache.ts", "--since-look"]));
  expect(blocks.flatMap((block) => block.lines).filter((line) => line.kind !== "context")).toMatchObject([
    { kind: "removed", text: "  return remember(forecast, Infinity);" },
    { kind: "added", text: "  return remember(forecast, TEN_MINUTES);" },
  ]);
  expect(await step(() => repo.json(["comment", "list"]))).toMatchObject([
    {
      body: "It must expire",
      staleReason: "edited",
      delivered: true,
      quote: ["  return remember(forecast, Infinity);"],
      now: ["  return remember(forecast, TEN_MINUTES);"],
    },
    { body: "Do not log that", stale: false, line: 3, delivered: true },
  ]);
  expect(await step(() => changedIn("--since-plan"))).toEqual(ALL);
  expect(await step(() => repo.json(["plan", "coverage"]))).toMatchObject({ namedAndChanged: NAMED, headMoved: true });
  const { files } = await step(() => repo.json(["status"]));
  expect(files.map((file) => [file.path, file.viewed ?? false])).toEqual([
    ["src/cache.ts", false],
    [STRAY, true],
    ["test/cache.test.ts", true],
  ]);
});

test("threads, viewed marks and plans stay with their branch, and return with it", async () => {
  const repo = new Repo({ "a.txt": "one\n" });
  const person = repo.client();
  const seen = async () => ({
    threads: (await repo.json(["comment", "list"])).map((thread) => [thread.body, thread.stale]),
    viewed: (await repo.json(["status", "--branch", "main"])).files.filter((file) => file.viewed).length,
    plans: (await repo.json(["plan", "list"])).map((plan) => plan.title),
  });
  repo.git("switch", "-c", "feature");
  const { id, revision } = (await person.request("plan/submit", { markdown: "# Feature\n\nChange a.txt" })).plan;
  await person.request("plan/decide", { id, revision, outcome: "approved" });
  repo.write({ "a.txt": "two\n" }).commit();
  await repo.run(["viewed", "a.txt", "--branch", "main"]);
  await repo.json(["comment", "add", "a.txt:1", "on the feature", "--branch", "main"]);
  const onFeature = { threads: [["on the feature", false]], viewed: 1, plans: ["Feature"] };
  expect(await seen()).toEqual(onFeature);

  repo.git("switch", "main");
  expect(await seen()).toEqual({ threads: [], viewed: 0, plans: [] });
  await repo.stopServer();
  repo.git("switch", "feature");
  expect(await seen()).toEqual(onFeature);
  expect((await repo.json(["status", "--since-plan"])).stats.files).toBe(1);
});
