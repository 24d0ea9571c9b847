import type { Agent } from "../agent.ts";

export const agent: Agent = {
  name: "codex",
  shell: { marks: ["CODEX_THREAD_ID", "CODEX_SANDBOX"], sessionVariable: "CODEX_THREAD_ID" },
  mcp: { client: /^codex/, ownPlan: "a proposed_plan block", needsReadOnlyTools: true },
  adapter: () => import("./adapter.ts"),
  waiter: () => import("./waiter.ts"),
  setup: () => import("./setup.ts"),
};
