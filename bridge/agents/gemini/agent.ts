import type { Agent } from "../agent.ts";

export const agent: Agent = {
  name: "gemini",
  shell: { marks: ["GEMINI_CLI"], sessionVariable: null },
  mcp: { client: /^gemini/, ownPlan: "exit_plan_mode", needsReadOnlyTools: true },
  adapter: () => import("./adapter.ts"),
  setup: () => import("./setup.ts"),
};
