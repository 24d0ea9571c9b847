import type { Agent } from "../agent.ts";

export const agent: Agent = {
  name: "pi",
  shell: { marks: ["PI_CODING_AGENT", "PI_SESSION_ID"], sessionVariable: "PI_SESSION_ID" },
  mcp: null,
  adapter: () => import("./adapter.ts"),
  setup: () => import("./setup.ts"),
};
