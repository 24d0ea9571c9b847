// What Gemini CLI calls its folders and tools.
import { join } from "node:path";
import { settingsFolder } from "../../hooks/homes.ts";
import { gatedTools } from "../agent.ts";

export const geminiHome = (): string => join(settingsFolder("GEMINI_CLI_HOME"), ".gemini");

export const GEMINI_TOOLS = gatedTools(["write_file", "replace"], ["run_shell_command"]);
export const GEMINI_OUR_TOOLS = ["mcp_lookover_plan_review", "mcp_lookover_review"];
