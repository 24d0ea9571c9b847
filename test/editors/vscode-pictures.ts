// Takes the manual's pictures, in a light and a dark theme. It is no suite, so it runs only when named:
//   LOOKOVER_SCREENSHOTS=FOLDER npm run test:editors -- test/editors/vscode-pictures.ts
import { test } from "bun:test";
import { McpAgent } from "../support/mcp.ts";
import { Repo } from "../support/repo.ts";
import { Workbench } from "./vscode/workbench.ts";

const BEFORE = `import { fetchForecast } from "./api";

export async function forecast(city: string) {
  return fetchForecast(city);
}
`;
const AFTER = `import { fetchForecast } from "./api";
import { cache } from "./cache";

export async function forecast(city: string) {
  const known = cache.get(city);
  if (known) return known;
  const fresh = await fetchForecast(city);
  cache.set(city, fresh);
  return fresh;
}
`;
const PLAN = `# Cache the forecast

Each page view calls the weather service. Keep its answers for **ten minutes**.

\`\`\`mermaid
flowchart LR
  Page --> Cache{Cached?}
  Cache -->|yes| Answer
  Cache -->|no| Service[Weather service] --> Answer
\`\`\`

## Steps

1. Add \`src/cache.ts\`, a map whose entries expire.
2. Read through it in \`src/forecast.ts\`.
3. In \`src/badge.css\`, show a fresh answer in #2da44e and a cached one in #d4a72c.

\`\`\`ts
cache.set(city, fresh, { minutes: 10 });
\`\`\`
`;

test.each(["Light", "Dark"])("pictures in the %s theme", async (theme) => {
  const files = { "src/forecast.ts": BEFORE, "src/badge.css": ".badge {\n}\n", "README.md": "# Weather\n" };
  const repo = new Repo(files, "weather");
  const settings = {
    "workbench.colorTheme": `${theme} Modern`,
    "typescript.validate.enable": false,
    "breadcrumbs.enabled": false,
    "editor.fontSize": 13,
    "editor.fontFamily": "DejaVu Sans Mono",
  };
  const [code, agent] = await Promise.all([
    Workbench.open(repo, { settings }),
    McpAgent.start(repo, { name: "claude" }),
  ]);
  const { keyboard } = code.page;
  const { plan } = code;
  await code.page.setViewportSize({ width: 1400, height: 780 });
  await code.command("Lookover: Open the Review");

  const answer = agent.plan("Cache the forecast", PLAN);
  await code.enterPlan("Cache the forecast");
  await plan.locator("img.diagram").waitFor();
  await plan.locator("li").first().hover();
  await code.press(plan, "Comment on line 14");
  await keyboard.insertText("Bound its size too: there are thousands of cities.");
  await keyboard.press("Control+Enter");
  await plan.locator("li .comment").waitFor();
  await plan.locator("header").hover();
  await code.screenshot(`plan-${theme}`);
  await code.press(plan, "Approve");
  await answer;

  repo.write({
    "src/forecast.ts": AFTER,
    "src/cache.ts": "export const cache = new Map();\n",
    "README.md": "# Weather\n\nForecasts are cached.\n",
  });
  await code.row("Changes", "cache.ts").getByRole("checkbox").click();
  await code.row("Changes", "forecast.ts").click();
  await code.comment("cache.set(city, fresh);", "This never expires.");
  await agent.review("current");
  repo.write({ "src/forecast.ts": AFTER.replace("fresh);", "fresh, { minutes: 10 });") });
  const [{ id }] = await repo.json(["comment", "list"]);
  await agent.review("comment_reply", { id, body: "Entries now last ten minutes, as the plan says." });
  await code.thread(/stale: edited.*ten minutes/s).waitFor();
  await code.comment("const known = cache.get(city);", "Should `Oslo` and `oslo` share an entry?");
  await code.threadIsUnder("This never expires", "cache.set(city, fresh, { minutes: 10 });");
  await code.row("Threads", "share an entry").waitFor();
  await code.page.locator(".activitybar .progress-badge:visible").first().waitFor({ state: "detached" });
  await code.page.mouse.move(0, 0);
  await code.screenshot(`review-${theme}`);
});
