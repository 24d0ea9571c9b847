// Regenerates docs/images/plan.png: sh scripts/bun.sh test/tui/plan-screenshot.ts
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { AFTER, BEFORE } from "../../cli/demo/story.ts";
import { PACKAGE_DIR } from "../../scripts/build-program.ts";
import { cleanUp } from "../support/cleanup.ts";
import { Repo } from "../support/repo.ts";
import { KEYS } from "../support/screen.ts";
import { screenshot } from "../support/screenshot.ts";
import { openPlan } from "./plan-support.ts";

const PLAN = `# Cache forecasts for ten minutes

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

try {
  const repo = new Repo(BEFORE, "forecast").write(AFTER);
  const { screen } = await openPlan({ size: { cols: 140, rows: 45 }, env: { HOME: repo.dir } }, PLAN, repo);
  screen.type(`jjjjjcDo not cache a failure: the next call should try again.${KEYS.enter}`);
  await screen.shows(/Your comment on line 8[\s\S]*s send back/);
  const images = join(PACKAGE_DIR, "docs", "images");
  mkdirSync(images, { recursive: true });
  await screenshot(screen, join(images, "plan.png"), 1.5);
} finally {
  await cleanUp();
}
