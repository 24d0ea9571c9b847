import { expect, test } from "bun:test";
import { COMPACT } from "../support/screen.ts";
import { openPlan } from "./plan-support.ts";

test("a diagram that is wider than the plan scrolls, and a comment on it is on its source", async () => {
  const steps = ["Browser", "Gateway", "Orders", "Billing"].map(
    (from, at, all) => `${from}->>${all[at + 1] ?? "Ledger"}: passes the order on`,
  );
  const { screen } = await openPlan({ size: COMPACT }, `\`\`\`mermaid\nsequenceDiagram\n${steps.join("\n")}\n\`\`\`\n`);
  await screen.shows(/│ Browser │.*›/);
  expect(screen.has("Ledger")).toBe(false);
  screen.type("lll");
  await screen.shows(/‹.*│ Ledger │/);
  screen.type("hhh");
  await screen.shows("│ Browser │");
  screen.type("jcToo many hops\r");
  await screen.shows("s send back");
  screen.type("G");
  await screen.shows("Your comment on lines 2");
});
