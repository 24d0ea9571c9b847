import type { Agent } from "../agent.ts";

export const agent: Agent = {
  name: "opencode",
  shell: { marks: ["OPENCODE"], sessionVariable: "OPENCODE_SESSION_ID" },
  mcp: { client: /^opencode/ },
  adapter: () => import("./adapter.ts"),
  setup: () => import("./setup.ts"),
};
