// What Pi calls its folders and tools.
import { settingsFolder } from "../../hooks/homes.ts";
import { gatedTools } from "../agent.ts";

export const piHome = (): string => settingsFolder("PI_CODING_AGENT_DIR", ".pi", "agent");

export const PI_TOOLS = gatedTools(["edit", "write"], ["bash", "powershell"]);
