// What Codex calls its folders and tools.
import { settingsFolder } from "../../hooks/homes.ts";
import { gatedTools } from "../agent.ts";

export const codexHome = (): string => settingsFolder("CODEX_HOME", ".codex");

export const CODEX_TOOLS = gatedTools(["apply_patch"], ["Bash"]);
