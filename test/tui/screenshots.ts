// Makes the pictures in docs/images from the demo's code: `npm test -- ./test/tui/screenshots.ts`. Needs Chromium.
import { test } from "bun:test";
import { join } from "node:path";
import { AFTER, BEFORE, PLAN } from "../../cli/demo/story.ts";
import { PACKAGE_DIR } from "../../scripts/build-program.ts";
import { Hooks } from "../hooks/support.ts";
import { agentReplies, repositoryBeside, shop, worktreeOf } from "../inbox/support.ts";
import { Repo } from "../support/repo.ts";
import { screenshot } from "../support/screenshot.ts";
import { openPlan } from "./plan-support.ts";
import { openViewer, Viewer } from "./viewer.ts";

const SCALE = 1.5;
const picture = (name) => join(PACKAGE_DIR, "docs", "images", name);

const CACHE_PLAN = `# Cache forecasts for ten minutes

Every call to \`forecastFor\` asks the service, although a forecast changes **once an hour**.

## Changes

1. Add \`src/cache.ts\`: a map from city to forecast, with the time it was fetched.
2. In \`src/forecast.ts\`, look there first, and keep failures too.
3. In \`src/status.css\`, show a cached answer in #58a6ff and a fresh one in #3fb950.

\`\`\`mermaid
flowchart LR
  A[City] --> B{Cached?}
  B -->|yes| C[Forecast]
  B -->|no| D[Fetch and keep]
\`\`\`

## Verification

| Case | Requests |
|---|--:|
| The same city twice | 1 |
| Again after ten minutes | 2 |
`;

/** The second round of a review: the agent has answered one comment with a fix, and another is on its way. */
async function secondRound() {
  const repo = new Repo(BEFORE, "forecast");
  const [person, agent] = [repo.client(), repo.agent("claude")];
  const { plan } = await person.request("plan/submit", { markdown: PLAN });
  await person.request("plan/decide", { id: plan.id, revision: plan.revision, outcome: "approved" });
  const path = "src/forecast.ts";
  repo.write({ ...AFTER, [path]: AFTER[path].replace(/: status .*\}`/, "`") });
  const comment = (line, body) => person.request("thread/add", { place: { path, line }, body });
  const { id } = await comment(13, "Say which status it was. A 404 and a 503 need different fixes.");
  const { receipt } = await agent.request("context/get", { session: { agent: "claude" } });
  await agent.request("context/delivered", { receipt });
  repo.write(AFTER);
  await agent.request("thread/reply", { id, body: "Done: the error now includes `response.status`." });
  await comment(11, "What happens to a city with a slash in its name?");
  await person.request("review/markViewed", { path: "src/retry.ts", viewed: true });
  return repo;
}

test("the pictures of the terminal", async () => {
  const repo = await secondRound();
  const env = { HOME: repo.dir };
  const dark = await openViewer(repo, { size: { cols: 132, rows: 36 }, env });
  await dark.press("l11\r", /withRetries/);
  await dark.shows("not in the plan");
  await screenshot(dark, picture("terminal.png"), SCALE);

  const light = await openViewer(repo, { size: { cols: 180, rows: 36 }, background: "light", env });
  light.type("|");
  await light.shows("other side");
  await light.shows("not in the plan");
  await screenshot(light, picture("terminal-split-light.png"), SCALE);
});

test("the picture of the inbox", async () => {
  const repo = shop();
  const site = repositoryBeside(repo, "site");
  const [cache, login, search] = ["cache-prices", "fix-login", "search"].map((name) => worktreeOf(repo, name));
  const agents = [
    [cache, "claude"],
    [login, "codex"],
    [search, "claude"],
    [site, "codex"],
  ].map(([each, agent], at) => new Hooks(each, agent, `s${at}`));
  await site.json(["status"]);
  await repo.json(["status"]);
  for (const agent of agents) await agent.prompt();
  const session = { agent: "claude", id: "s0" };
  await cache.agent("claude").request("plan/submit", { markdown: "# Cache prices for ten minutes", session });
  await agentReplies(login, "The token is refreshed now.");
  site.write({ "b.txt": "b", "c.txt": "c" });
  for (const agent of [agents[1], agents[3]]) await agent.stop();
  const screen = new Viewer(repo, ["inbox"], { size: { cols: 132, rows: 12 }, env: { HOME: repo.dir } });
  await screen.shows("3 files to review");
  await screenshot(screen, picture("inbox.png"), SCALE);
});

test("the picture of a plan", async () => {
  const repo = new Repo(BEFORE, "forecast").write(AFTER);
  const { screen } = await openPlan({ size: { cols: 140, rows: 45 }, env: { HOME: repo.dir } }, CACHE_PLAN, repo);
  screen.type("jjjjjcDo not cache a failure: the next call should try again.\r");
  await screen.shows(/Your comment on line 8[\s\S]*s send back/);
  await screen.shows("│ City ");
  await screenshot(screen, picture("plan.png"), SCALE);
});
