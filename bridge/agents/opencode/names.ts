// What OpenCode calls its folders and tools.
import { join } from "node:path";
import { configHome, settingsFolder } from "../../hooks/homes.ts";
import { gatedTools } from "../agent.ts";

export const opencodeHome = (): string => join(configHome(), "opencode");
export const opencodeData = (): string => join(settingsFolder("XDG_DATA_HOME", ".local", "share"), "opencode");

export const OPENCODE_TOOLS = gatedTools(
  ["edit", "multiedit", "write", "patch", "apply_patch", "experimental_image_generate", "opencode_worktree_remove"],
  // A schedule runs a shell command as its condition.
  ["bash", "shell", "opencode_schedule_create"],
);
