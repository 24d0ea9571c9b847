import { mkdirSync } from "node:fs";
import { join } from "node:path";
import type { Repo } from "../../support/repo.ts";
import { type Agent, replaceIn, runSetup } from "../agent.ts";
import { AgentScreen } from "../interactive.ts";
import { installed, ModelRun } from "../model.ts";
import { chatDialect } from "./chat-api.ts";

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

  const chatApi = chatDialect((action) => {
    if ("shell" in action) return [shell, { command: action.shell, description: "Runs it" }];
    return ["write", { [path]: action.write, content: action.content }];
  });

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
    start: (repo, { prompt = "go", planMode = false, resume = "" } = {}) =>
      launch(repo, [
        "run",
        ...flags,
        ...(resume ? ["--session", resume] : []),
        "--agent",
        planMode ? "plan" : "build",
        prompt,
      ]),
  } satisfies Agent;
  return { ...agent, launch, screen };
}
