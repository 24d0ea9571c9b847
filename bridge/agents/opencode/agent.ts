import type { Agent } from "../agent.ts";

export const agent: Agent = {
  name: "opencode",
  shell: { marks: ["OPENCODE"], sessionVariable: null },
  mcp: { client: /^opencode/ },
  adapter: () => import("./adapter.ts"),
  setup: () => import("./setup.ts"),
};
