import { mkdirSync } from "node:fs";
import { join } from "node:path";
import type { Repo } from "../../support/repo.ts";
import { type Action, type Agent, replaceIn, runSetup } from "../agent.ts";
import { AgentScreen } from "../interactive.ts";
import { type Dialect, installed, ModelRun } from "../model.ts";

const PLATFORM = `${process.platform}-${process.arch}`;

const VERSIONS = {
  1: {
    program: `opencode1/node_modules/opencode-${PLATFORM}/bin/opencode`,
    shell: "bash",
    path: "filePath",
    flags: [],
  },
  2: {
    program: `opencode2/node_modules/@opencode/cli-${PLATFORM}/bin/opencode`,
    ...{ shell: "shell", path: "path", flags: ["--standalone"] },
  },
};

const CONFIG = {
  model: "mock/m",
  autoupdate: false,
  share: "disabled",
  provider: {
    mock: {
      npm: "@ai-sdk/openai-compatible",
      options: { baseURL: "{env:MOCK_URL}/v1", apiKey: "dummy" },
      models: { m: { name: "m", tool_call: true, limit: { context: 200_000, output: 8000 } } },
    },
  },
};

const DISABLED = ["AUTOUPDATE", "MODELS_FETCH", "DEFAULT_PLUGINS", "LSP_DOWNLOAD", "CLAUDE_CODE", "SHARE"];

const environment = (run: ModelRun) => ({
  ...Object.fromEntries(DISABLED.map((name) => [`OPENCODE_DISABLE_${name}`, "1"])),
  MOCK_URL: run.url,
});

const configFolder = (repo: Repo) => join(repo.home, ".config", "opencode");

/** OpenCode 1 installs its plugin package into each settings folder that lacks it. */
export async function seedPackages(folder: string): Promise<void> {
  const dependencies = { "@opencode-ai/plugin": "*" };
  mkdirSync(join(folder, "node_modules"), { recursive: true });
  await Bun.write(join(folder, "package.json"), JSON.stringify({ dependencies }));
  await Bun.write(join(folder, "package-lock.json"), JSON.stringify({ packages: { "": { dependencies } } }));
}

export function opencode(version: 1 | 2) {
  const { program, shell, path, flags } = VERSIONS[version];

  function call(action: Exclude<Action, { say: string }>): [string, object] {
    if ("shell" in action) return [shell, { command: action.shell, description: "Runs it" }];
    if ("write" in action) return ["write", { [path]: action.write, content: action.content }];
    return ["ours" in action ? action.ours : action.native, action.args];
  }

  const chatApi: Dialect = {
    isAgentTurn: (body) => body.tools?.length > 0,
    events(action, id) {
      const chunk = (delta: object, finish_reason?: string) => ({ id, choices: [{ index: 0, delta, finish_reason }] });
      if ("say" in action) return [chunk({ role: "assistant", content: action.say }), chunk({}, "stop"), "[DONE]"];
      const [name, args] = call(action);
      const tool_calls = [{ index: 0, id, type: "function", function: { name, arguments: JSON.stringify(args) } }];
      return [chunk({ role: "assistant", tool_calls }), chunk({}, "tool_calls"), "[DONE]"];
    },
  };

  function launch(repo: Repo, args: string[]): ModelRun {
    const run = new ModelRun(chatApi);
    run.spawn(repo, [installed(program), ...args], environment(run));
    return run;
  }

  async function screen(repo: Repo): Promise<AgentScreen> {
    const run = new ModelRun(chatApi);
    const screen = new AgentScreen(repo, run, [installed(program), ...flags], environment(run));
    await screen.shows("Build · m");
    return screen;
  }

  const agent = {
    name: "opencode",
    async setUp(repo, setupFlags?) {
      await Bun.write(join(configFolder(repo), "opencode.json"), JSON.stringify(CONFIG));
      await seedPackages(configFolder(repo));
      await runSetup(repo, "opencode", setupFlags);
    },
    // OpenCode puts no limit on a plugin's tool, so the time-out is our own.
    limitTools: (repo, seconds) =>
      replaceIn(join(configFolder(repo), "plugins", "lookover.js"), /(?<="waitSeconds": )\d+/, `${seconds}`),
    start: (repo, { prompt = "go", planMode = false } = {}) =>
      launch(repo, ["run", ...flags, "--agent", planMode ? "plan" : "build", prompt]),
  } satisfies Agent;
  return { ...agent, launch, screen };
}
