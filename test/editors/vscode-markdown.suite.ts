import { expect, test } from "bun:test";
import { McpAgent } from "../support/mcp.ts";
import { Repo } from "../support/repo.ts";
import { Workbench } from "./vscode/workbench.ts";

const PLAN = `---
title: Add a cache
owner: platform
---

> [!WARNING]
> This drops the old table.

<details>
<summary>Risks</summary>

- [ ] Stale answers
</details>

| Component | Responsibility | File | Risk | Owner | Verification |
|---|---|---|---|---|---|
| Authentication | Validates incoming tokens | src/auth/middleware.ts | low | platform | integration |
| Cache | Invalidation | src/cache.ts | medium | storage | benchmarks |

\`\`\`mermaid
flowchart LR
  Fetch --> Parse --> Check --> Build --> Package --> Publish --> 网关
  style Fetch fill:#ffcccc
\`\`\`
`;

test("front matter, an alert, a section, a table's rows and a styled diagram that zooms, in a dark theme", async () => {
  const repo = new Repo({ "a.txt": "a\n" });
  const settings = { "workbench.colorTheme": "Dark Modern", "workbench.startupEditor": "none" };
  const [code, agent] = await Promise.all([Workbench.open(repo, { settings }), McpAgent.start(repo)]);
  const { plan, page } = code;
  const answer = agent.plan("Add a cache", PLAN);
  await code.enterPlan("Add a cache");
  const image = plan.locator("img.diagram");
  await image.evaluate((img) => img.decode());

  expect(await plan.locator(".front-matter > div").allInnerTexts()).toEqual(["title: Add a cache", "owner: platform"]);
  expect(await plan.locator("[data-alert=warning] > p").allInnerTexts()).toEqual([
    "Warning",
    "This drops the old table.",
  ]);
  expect(await plan.locator("details.section > summary").innerText()).toBe("Risks");
  expect(await plan.locator("details.section input[type=checkbox]").isVisible()).toBe(true);

  const lastRow = plan.locator("tr").last();
  await lastRow.hover();
  await code.screenshot("plan-markdown");
  await code.press(lastRow, "Comment on line 18");
  await page.keyboard.insertText("Who owns this?");
  await page.keyboard.press("Control+Enter");
  await plan.locator(".table + .comment", { hasText: "Who owns this?" }).waitFor();

  const scale = () => image.evaluate((img) => img.width / Number.parseFloat(img.style.aspectRatio));
  const opening = await scale();
  expect(opening).toBeGreaterThan(0.79);
  expect(await image.evaluate((img) => getComputedStyle(img).backgroundColor)).toBe("rgb(255, 255, 255)");
  await code.press(plan, "Zoom in");
  expect(await scale()).toBeCloseTo(opening * 1.25, 1);
  await code.screenshot("plan-diagram");
  await code.press(plan, "Fit");
  expect(await scale()).toBeCloseTo(opening, 1);

  await code.press(plan, "Approve");
  expect(await answer).toMatch(/\| Cache \| Invalidation.*Who owns this\?/s);
});
