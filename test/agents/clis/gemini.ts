import { join } from "node:path";
import type { Repo } from "../../support/repo.ts";
import { type Action, type Agent, replaceIn, runSetup } from "../agent.ts";
import { AgentScreen } from "../interactive.ts";
import { type Dialect, installed, ModelRun } from "../model.ts";

function part(action: Action) {
  if ("say" in action) return { text: action.say };
  const call = (name: string, args: object) => ({ functionCall: { name, args } });
  if ("shell" in action) return call("run_shell_command", { command: action.shell });
  if ("write" in action) return call("write_file", { file_path: action.write, content: action.content });
  return "ours" in action ? call(`mcp_lookover_${action.ours}`, action.args) : call(action.native, action.args);
}

export const GEMINI_API: Dialect = {
  isAgentTurn: (body) => body.tools?.[0]?.functionDeclarations?.length > 0,
  events: (action) => [
    {
      candidates: [{ content: { role: "model", parts: [part(action)] }, finishReason: "STOP" }],
      usageMetadata: { promptTokenCount: 1, candidatesTokenCount: 1, totalTokenCount: 2 },
    },
  ],
};

const SETTINGS = {
  security: { auth: { selectedType: "gemini-api-key" } },
  general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
  privacy: { usageStatisticsEnabled: false },
  telemetry: { enabled: false },
  tools: { useRipgrep: false },
};

export const geminiFile = (repo: Repo, ...path: string[]) => join(repo.home, ".gemini", ...path);
const settingsFile = (repo: Repo) => geminiFile(repo, "settings.json");

export const geminiCommand = (...args: string[]) => [
  "node",
  installed("gemini/node_modules/@google/gemini-cli/bundle/gemini.js"),
  ...["--model", "gemini-2.5-flash", ...args],
];

export const geminiEnvironment = (run: ModelRun) => ({
  GEMINI_API_KEY: "dummy",
  GOOGLE_GEMINI_BASE_URL: run.url,
  GEMINI_CLI_TRUST_WORKSPACE: "true",
  GEMINI_CLI_NO_RELAUNCH: "true",
});

export const gemini = {
  name: "gemini",
  async setUp(repo, flags?) {
    await Bun.write(settingsFile(repo), JSON.stringify(SETTINGS));
    await runSetup(repo, "gemini", flags);
  },
  limitTools: (repo, seconds) =>
    replaceIn(settingsFile(repo), /(?<="mcpServers".*"timeout": )\d+/s, `${seconds * 1000}`),
  start(repo, { prompt = "go", planMode = false } = {}) {
    const run = new ModelRun(GEMINI_API);
    run.spawn(repo, geminiCommand("--approval-mode", planMode ? "plan" : "yolo", "-p", prompt), geminiEnvironment(run));
    return run;
  },
} satisfies Agent;

export async function geminiScreen(repo: Repo, args: string[] = [], env = {}): Promise<AgentScreen> {
  const run = new ModelRun(GEMINI_API);
  const screen = new AgentScreen(repo, run, geminiCommand(...args), { ...geminiEnvironment(run), ...env });
  await screen.shows("Type your message");
  return screen;
}
