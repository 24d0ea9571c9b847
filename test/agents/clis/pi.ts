import { writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Repo } from "../../support/repo.ts";
import { type Agent, replaceIn, runSetup } from "../agent.ts";
import { AgentScreen } from "../interactive.ts";
import { installed, ModelRun } from "../model.ts";
import { chatDialect } from "./chat-api.ts";

const CHAT_API = chatDialect((action) =>
  "shell" in action ? ["bash", { command: action.shell }] : ["write", { path: action.write, content: action.content }],
);

const ENVIRONMENT = { PI_OFFLINE: "1", PI_SKIP_VERSION_CHECK: "1" };

export const piFile = (repo: Repo, ...path: string[]) => join(repo.home, ".pi", "agent", ...path);

/** Pi reads the model's address once, at its start. */
function command(repo: Repo, run: ModelRun, args: string[]): string[] {
  const mock = { baseUrl: `${run.url}/v1`, api: "openai-completions", apiKey: "dummy", models: [{ id: "m" }] };
  writeFileSync(piFile(repo, "models.json"), JSON.stringify({ providers: { mock } }));
  const program = installed("pi/node_modules/@earendil-works/pi-coding-agent/dist/bundle/cli.js");
  return [installed("../nodejs/bin/node"), program, "--model", "mock/m", ...args];
}

export const pi = {
  name: "pi",
  setUp: (repo, flags?) => runSetup(repo, "pi", flags),
  // Pi puts no limit on an extension's tool, so the time-out is our own.
  limitTools: (repo, seconds) =>
    replaceIn(piFile(repo, "extensions", "lookover.ts"), /(?<="waitSeconds": )\d+/, `${seconds}`),
  start(repo, { prompt = "go", resume = "" } = {}) {
    const run = new ModelRun(CHAT_API);
    run.spawn(repo, command(repo, run, [...(resume ? ["--session", resume] : []), "--print", prompt]), ENVIRONMENT);
    return run;
  },
} satisfies Agent;

export async function piScreen(repo: Repo, args: string[] = []): Promise<AgentScreen> {
  const run = new ModelRun(CHAT_API);
  const screen = new AgentScreen(repo, run, command(repo, run, args), ENVIRONMENT);
  await screen.shows("lookover.ts");
  return screen;
}
