// Each agent's tools that the gate holds. `setup` makes the hooks' matchers from these.

export type GatedTools = ReadonlyMap<string, "edit" | "shell">;

function gated(edit: string[], shell: string[]): GatedTools {
  return new Map([...edit.map((name) => [name, "edit"] as const), ...shell.map((name) => [name, "shell"] as const)]);
}

export const CLAUDE_TOOLS = gated(["Edit", "MultiEdit", "Write", "NotebookEdit"], ["Bash", "PowerShell", "Monitor"]);
export const CODEX_TOOLS = gated(["apply_patch"], ["Bash"]);
export const GEMINI_TOOLS = gated(["write_file", "replace"], ["run_shell_command"]);
export const OPENCODE_TOOLS = gated(
  ["edit", "multiedit", "write", "patch", "apply_patch", "experimental_image_generate", "opencode_worktree_remove"],
  // A schedule runs a shell command as its condition.
  ["bash", "shell", "opencode_schedule_create"],
);

export const CLAUDE_PLAN_REVIEW = "mcp__lookover__plan_review";
export const GEMINI_OUR_TOOLS = ["mcp_lookover_plan_review", "mcp_lookover_review"];
