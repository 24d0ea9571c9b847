// What Claude Code calls its folders and tools.
import { join } from "node:path";
import { settingsFolder } from "../../hooks/homes.ts";
import { gatedTools } from "../agent.ts";

export const claudeHome = (): string => settingsFolder("CLAUDE_CONFIG_DIR", ".claude");
export const claudeStateFile = (): string => join(settingsFolder("CLAUDE_CONFIG_DIR"), ".claude.json");

export const CLAUDE_TOOLS = gatedTools(
  ["Edit", "MultiEdit", "Write", "NotebookEdit"],
  ["Bash", "PowerShell", "Monitor"],
);
export const CLAUDE_REVIEW = "mcp__lookover__review";
export const CLAUDE_PLAN_REVIEW = "mcp__lookover__plan_review";
