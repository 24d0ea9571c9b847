// The hooks and the plugin's loader as `lookover setup` of release 0.1.0 wrote them.
import { dirname, join } from "node:path";
import { LOOKOVER, type Repo } from "../support/repo.ts";

const DAYS = 345_600;

const group = (handler: object, tools?: string) => [
  { ...(tools && { matcher: `^(${tools})$` }), hooks: [{ type: "command", ...handler }] },
];
const each = (events: string[], handler: object) => Object.fromEntries(events.map((event) => [event, group(handler)]));

const HOOKS = {
  claude: (command: string) => ({
    ...each(["SessionStart", "UserPromptSubmit", "PostToolBatch", "Stop"], { command, timeout: 120 }),
    PreToolUse: group(
      { command, timeout: 120, onFailure: "block" },
      "Edit|MultiEdit|Write|NotebookEdit|Bash|PowerShell|Monitor|mcp__lookover__plan_review",
    ),
    PermissionRequest: group({ command, timeout: DAYS }, "ExitPlanMode"),
    PostToolUse: group({ command, timeout: 120 }, "ExitPlanMode"),
    SessionEnd: group({ command }),
  }),
  codex: (command: string) => ({
    ...each(["SessionStart", "UserPromptSubmit", "PostToolUse"], {
      command,
      timeout: 120,
      additionalContextLimit: 8000,
    }),
    PreToolUse: group({ command, timeout: 120, onFailure: "block" }, "apply_patch|Bash"),
    Stop: group({ command, timeout: DAYS }),
    SessionEnd: group({ command }),
  }),
  gemini(command: string) {
    const quick = { name: "lookover", command, timeout: 120_000 };
    const crash = 'echo "Lookover failed, so this is denied. Tell the user to run: lookover doctor" >&2; exit 2;';
    const holding = {
      ...quick,
      command: `${command.replace("exec ", "")} $PPID || { ${crash} }`,
      timeout: DAYS * 1000,
    };
    return {
      ...each(["BeforeAgent", "BeforeModel", "AfterAgent", "SessionEnd"], quick),
      BeforeTool: group(holding, "write_file|replace|run_shell_command|exit_plan_mode"),
      AfterTool: group(quick, "mcp_lookover_plan_review|mcp_lookover_review|exit_plan_mode"),
    };
  },
};

export const hooksFile = (repo: Repo, agent: string) =>
  join(repo.home, `.${agent}`, agent === "codex" ? "hooks.json" : "settings.json");

export function writeReleasedHooks(repo: Repo, agent: keyof typeof HOOKS) {
  const hooks = HOOKS[agent](`LOOKOVER_HOME=${repo.env.LOOKOVER_HOME} exec ${LOOKOVER} hook ${agent}`);
  return Bun.write(hooksFile(repo, agent), JSON.stringify({ hooks }, null, 2));
}

export function writeReleasedLoader(repo: Repo) {
  const source = join(dirname(LOOKOVER), "..", "bridge", "hooks", "opencode", "plugin.ts");
  const settings = { program: LOOKOVER, env: { LOOKOVER_HOME: repo.env.LOOKOVER_HOME }, waitSeconds: DAYS - 600 };
  const loader = `// Written by \`lookover setup\`
import { lookoverPlugin } from ${JSON.stringify(source)};

export default lookoverPlugin(${JSON.stringify(settings, null, 2)});
`;
  return Bun.write(join(repo.home, ".config", "opencode", "plugins", "lookover.js"), loader);
}
