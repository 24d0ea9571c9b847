import type { Agent } from "../agent.ts";

export const agent: Agent = {
  name: "claude",
  shell: {
    marks: ["CLAUDE_CODE_CHILD_SESSION"],
    inheritedMarks: ["CLAUDECODE"],
    sessionVariable: "CLAUDE_CODE_SESSION_ID",
  },
  // Claude Desktop, `claude-ai`, is not Claude Code, and has no hooks.
  mcp: { client: /^claude(-code|$)/, ownPlan: "ExitPlanMode", projectVariable: "CLAUDE_PROJECT_DIR" },
  adapter: () => import("./adapter.ts"),
  waiter: () => import("./waiter.ts"),
  setup: () => import("./setup.ts"),
};
