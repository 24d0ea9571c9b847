import type { Command } from "../widgets/command.ts";
import type { App } from "./app.ts";

export const PLAN_COMMANDS: readonly Command<App>[] = [
  {
    name: "plan",
    keys: ["tab"],
    title: "Show the plan that is waiting",
    label: "plan",
    when: (app) => app.plans.waiting.length > 0,
    needs: "No plan is waiting.",
    run: (app) => app.plans.bringBack(),
  },
  {
    name: "plans",
    keys: ["H"],
    title: "List the plans, past and waiting",
    run: async (app) => (await import("../dialogs/plans.ts")).listPlans(app),
  },
  {
    name: "coverage",
    keys: ["P"],
    title: "Hold the approved plan against the diff",
    run: async (app) => (await import("../dialogs/plans.ts")).showCoverage(app),
  },
  {
    name: "release",
    keys: ["R"],
    title: "Let held agents edit without an approval",
    run: async (app) => (await import("../plan/release.ts")).askToRelease(app),
  },
];
