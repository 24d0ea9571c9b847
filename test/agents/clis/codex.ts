import { appendFileSync, existsSync } from "node:fs";
import { join } from "node:path";
import type { Repo } from "../../support/repo.ts";
import { type Action, type Agent, replaceIn, runSetup } from "../agent.ts";
import { AgentScreen } from "../interactive.ts";
import { type Dialect, installed, ModelRun } from "../model.ts";

/** Codex's own models reach its tools through a script. A made-up model name would hide that. */
const CONFIG = `model = "gpt-6.2-sol"
model_provider = "mock"
approval_policy = "never"
sandbox_mode = "workspace-write"
check_for_update_on_startup = false
mcp_optional_startup_grace_ms = 60000
analytics.enabled = false
feedback.enabled = false
features = { plugins = false, apps = false, daemon_auto_start = false, daemon_updates = false }

[model_providers.mock]
name = "mock"
base_url = ""
wire_api = "responses"
env_key = "MOCK_KEY"
`;

function item(action: Action, call_id: string) {
  if ("say" in action) {
    return {
      type: "message",
      id: `msg_${call_id}`,
      role: "assistant",
      content: [{ type: "output_text", text: action.say }],
    };
  }
  const script = (tool: string, input: unknown) => ({
    ...{ type: "custom_tool_call", call_id, name: "exec" },
    input: `// @exec: {"yield_time_ms": 120000}\ntext(await tools.${tool}(${JSON.stringify(input)}));`,
  });
  if ("shell" in action) return script("exec_command", { cmd: action.shell, login: false, yield_time_ms: 30_000 });
  if ("write" in action) {
    return script("apply_patch", `*** Begin Patch\n*** Add File: ${action.write}\n+${action.content}*** End Patch`);
  }
  const named =
    "ours" in action
      ? { namespace: "mcp__lookover", name: action.ours }
      : { namespace: action.namespace, name: action.native };
  return { type: "function_call", call_id, ...named, arguments: JSON.stringify(action.args) };
}

export const RESPONSES_API: Dialect = {
  // A title is asked for with tools too, but in a fixed format.
  isAgentTurn: (body) =>
    !body.text?.format && (body.tools?.length > 0 || body.input.some(({ type }) => type === "additional_tools")),
  events: (action, id) => [
    { type: "response.created", response: { id } },
    { type: "response.output_item.done", item: item(action, id) },
    { type: "response.completed", response: { id } },
  ],
};

export const codexConfig = (repo: Repo) => join(repo.home, ".codex", "config.toml");

const KEY = { MOCK_KEY: "dummy" };

const program = () => ["node", installed("codex/node_modules/@openai/codex/bin/codex.js")];

const codexCommand = (run: ModelRun, args: string[]) => [
  ...program(),
  ...["-c", `model_providers.mock.base_url="${run.url}/v1"`, ...args],
];

export function spawnCodex(repo: Repo, run: ModelRun, args: string[], stdin?: "pipe") {
  return run.spawn(repo, codexCommand(run, args), KEY, stdin);
}

const trustProject = (repo: Repo) =>
  appendFileSync(codexConfig(repo), `\n[projects.${JSON.stringify(repo.root)}]\ntrust_level = "trusted"\n`);

/** A Codex that has its sessions in its own process. */
export async function codexScreen(repo: Repo): Promise<AgentScreen> {
  trustProject(repo);
  const run = new ModelRun(RESPONSES_API);
  const screen = new AgentScreen(repo, run, codexCommand(run, ["--dangerously-bypass-hook-trust"]), KEY);
  await screen.shows(/default · /);
  return screen;
}

/** Codex as people run it: its screens share a daemon. The one that Codex would start itself looks for updates. */
export async function codexDaemonScreen(repo: Repo): Promise<AgentScreen> {
  const run = new ModelRun(RESPONSES_API);
  // Any `-c` would keep a screen from the daemon, which reads the settings for each new session.
  replaceIn(codexConfig(repo), /(?<=base_url = ")[^"]*/, `${run.url}/v1`);
  const socket = join(repo.home, ".codex", "app-server-control", "app-server-control.sock");
  if (!existsSync(socket)) {
    trustProject(repo);
    await trustHooks(repo);
    run.spawn(repo, [...program(), "app-server", "--listen", "unix://"], KEY);
    await run.until(() => existsSync(socket), "the daemon listens");
  }
  const screen = new AgentScreen(repo, run, program(), KEY);
  await screen.shows(/default · /);
  return screen;
}

export const codex = {
  name: "codex",
  async setUp(repo, flags?) {
    await Bun.write(codexConfig(repo), CONFIG);
    await runSetup(repo, "codex", flags);
  },
  limitTools: (repo, seconds) => replaceIn(codexConfig(repo), /(?<=tool_timeout_sec = )\d+/, `${seconds}`),
  start(repo, { prompt = "go" } = {}) {
    const run = new ModelRun(RESPONSES_API);
    spawnCodex(repo, run, ["exec", "--json", "--dangerously-bypass-hook-trust", prompt]);
    return run;
  },
} satisfies Agent;

/** Does through `codex app-server` what the person does in /hooks, and returns that server. */
async function trustHooks(repo: Repo) {
  const run = new ModelRun(RESPONSES_API);
  const child = spawnCodex(repo, run, ["app-server"], "pipe");
  const heard = () =>
    run.output
      .split("\n")
      .slice(0, -1)
      .filter((line) => line.startsWith("{"))
      .map((line) => JSON.parse(line));
  const send = (message: object) => child.stdin.write(`${JSON.stringify(message)}\n`);
  async function call(method: string, params: object) {
    const id = crypto.randomUUID();
    send({ id, method, params });
    const { result, error } = await run.until(() => heard().find((message) => message.id === id), method);
    if (error) throw new Error(`${method}: ${error.message}`);
    return result;
  }

  await call("initialize", { clientInfo: { name: "test", version: "1" }, capabilities: { experimentalApi: true } });
  send({ method: "initialized" });
  const { hooks } = (await call("hooks/list", { cwds: [repo.root] })).data[0];
  const value = Object.fromEntries(hooks.map((hook) => [hook.key, { trusted_hash: hook.currentHash }]));
  const edits = [{ keyPath: "hooks.state", value, mergeStrategy: "upsert" }];
  await call("config/batchWrite", { edits, reloadUserConfig: true });
  return { run, call, heard };
}

/** Plan mode is there only for the clients of `codex app-server`, its own interface among them. */
export async function startCodexServer(repo: Repo) {
  const { run, call, heard } = await trustHooks(repo);
  const { thread, model } = await call("thread/start", { cwd: repo.root });
  let turns = 0;
  return {
    run,
    prompt(text: string, mode: "plan" | "default") {
      turns++;
      const collaborationMode = { mode, settings: { model } };
      return call("turn/start", { threadId: thread.id, input: [{ type: "text", text }], collaborationMode });
    },
    turnEnds: () => run.stops(() => heard().filter(({ method }) => method === "turn/completed").length === turns),
  };
}
