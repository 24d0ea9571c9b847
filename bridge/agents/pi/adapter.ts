import type { Adapter } from "../../hooks/adapter.ts";
import { gatedTools } from "../agent.ts";
import { pluginAdapter } from "../plugin-adapter.ts";

export const answer: Adapter = pluginAdapter({ tools: gatedTools(["edit", "write"], ["bash", "powershell"]) });
