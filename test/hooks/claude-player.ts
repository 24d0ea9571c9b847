// Not Claude Code: a process that plays its side of the published hook contract, from the settings that `setup` wrote.
// test/agents/claude-types.suite.ts holds what it sends and receives against the published types.
// With a prompt among its options it does that one turn and exits. Without, it reads what the person does from stdin.
import { appendFileSync, existsSync, readFileSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";

const CONTEXT_CAP = 10_000;
const BLOCKING_EXIT = 2;
const MATCHED_FIELDS = ["tool_name", "command_name", "notification_type"];

const [modelUrl, optionsJson] = process.argv.slice(2);
const options = JSON.parse(optionsJson);
const project = process.cwd();
const inHome = (...path) => join(homedir(), ...path);
const readJson = (file) => (existsSync(file) ? JSON.parse(readFileSync(file, "utf8")) : {});
const settingsFiles = [inHome(".claude/settings.json"), ".claude/settings.json", ".claude/settings.local.json"];
const hookTables = settingsFiles.map((file) => readJson(file).hooks ?? {});
const server = { ...readJson(inHome(".claude.json")).mcpServers, ...readJson(".mcp.json").mcpServers }.lookover;
const planFilePath = inHome(".claude/plans/plan.md");

let session_id = options.resume ?? crypto.randomUUID();
let mode = options.mode ?? "default";
let cwd = project;
let turns = Promise.resolve();
/** Takes the person's next key, while a dialog, a call or a request waits for one. */
let onKey = (_input) => {};
const nextKey = () => new Promise<{ key: string; plan?: string }>((resolve) => (onKey = resolve));

const childEnv = () => ({
  ...process.env,
  ...{ CLAUDECODE: "1", CLAUDE_CODE_CHILD_SESSION: "1", CLAUDE_CODE_SESSION_ID: session_id },
  CLAUDE_PROJECT_DIR: project,
});

// The MCP server keeps the session's id and the folder that it was started with.
const mcp = new Client({ name: "claude-code", version: "0" });
await mcp.connect(new StdioClientTransport({ ...server, env: { ...childEnv(), ...server.env } })).catch(() => {});
let history = [mcp.getInstructions()];

async function runHandler({ command }, input) {
  const stdin = Buffer.from(JSON.stringify(input));
  const hook = Bun.spawn(["sh", "-c", command], { cwd, env: childEnv(), stdin, stderr: "pipe" });
  const [stdout, stderr, code] = await Promise.all([hook.stdout.text(), hook.stderr.text(), hook.exited]);
  return { stdout, stderr, code };
}

async function rewakeAfter(handler, input) {
  const { code, stderr, stdout } = await runHandler(handler, input);
  if (code === BLOCKING_EXIT && input.session_id === session_id) takeTurn(() => work(stderr || stdout));
}

/** The output of the event's hook. It is not yet in the history, since the loser of a race is thrown away. */
async function ask(hook_event_name, fields) {
  const subject = MATCHED_FIELDS.map((field) => fields[field]).find(Boolean);
  const groups = hookTables.flatMap((table) => table[hook_event_name] ?? []);
  const handlers = groups.filter(({ matcher = "" }) => new RegExp(matcher).test(subject)).flatMap(({ hooks }) => hooks);
  const input = { session_id, transcript_path: "", cwd, permission_mode: mode, hook_event_name, ...fields };
  for (const handler of handlers.filter(({ asyncRewake }) => asyncRewake)) void rewakeAfter(handler, input);
  const handler = handlers.find(({ asyncRewake }) => !asyncRewake);
  if (!handler) return {};
  const { stdout, stderr, code } = await runHandler(handler, input);
  if (code === BLOCKING_EXIT || (code !== 0 && handler.onFailure === "block")) return { blocked: stderr };
  if (code !== 0) console.log(`hook error: ${stderr}`);
  const output = JSON.parse(stdout || "{}");
  appendFileSync(inHome("exchanges.jsonl"), `${JSON.stringify({ input, output })}\n`);
  return output;
}

async function fire(event, fields) {
  const output = await ask(event, fields);
  if (output.systemMessage) console.log(output.systemMessage);
  history.push(output.hookSpecificOutput?.additionalContext?.slice(0, CONTEXT_CAP));
  return output;
}

class TurnEnded extends Error {}

/** The dialog is on screen while the hook waits. The first answer wins, and the hook is not told. */
async function exitPlanMode({ tool_name, tool_input }) {
  const ofPerson = options.prompt === undefined ? nextKey() : undefined;
  console.log("dialog");
  await fire("Notification", { notification_type: "permission_prompt", message: "A plan waits" });
  const ofHook = ask("PermissionRequest", { tool_name, tool_input }).then(({ systemMessage, hookSpecificOutput }) => {
    if (systemMessage) console.log(systemMessage);
    return hookSpecificOutput?.decision ?? ofPerson ?? { key: "yes" };
  });
  const { key, plan = tool_input.plan, ...decision } = await Promise.race([ofHook, ofPerson ?? ofHook]);
  if (key === "clear-context") {
    takeTurn(() => switchSession("clear").then(() => prompted(`Implement the following plan:\n\n${plan}`)));
    mode = "default";
    throw new TurnEnded();
  }
  if (key === "no" || decision.behavior === "deny")
    throw new Error(decision.message ?? "The user wants more planning.");
  if (!decision.updatedInput) console.log("Approved in the agent's own prompt");
  if (key) writeFileSync(planFilePath, plan);
  mode = decision.updatedPermissions?.[0].mode ?? "default";
  const approved = readFileSync(planFilePath, "utf8");
  history.push(`Left plan mode for ${mode}. The plan file says: ${approved}`);
  return { plan: approved, planWasEdited: approved !== tool_input.plan };
}

async function enterWorktree({ tool_input: { name } }) {
  cwd = join(project, ".claude/worktrees", name);
  await Bun.$`git worktree add -q ${cwd}`;
}

/** A long call is moved to the background, and its result starts a turn of its own. */
async function callOurs(name, args) {
  const call = mcp.callTool({ name, arguments: args }, undefined, { timeout: server.timeout });
  const text = call.then(({ content }) => content[0].text).catch((error) => error.message);
  const moved = nextKey().then(() => {
    void text.then((result) => takeTurn(() => prompted(result, "system")));
    return "The call was moved to the background.";
  });
  return Promise.race([text, moved]);
}

function toolFor(action): [string, object, (call) => unknown] {
  if (action.shell) {
    const run = () => Bun.spawn(["sh", "-c", `exec 2>&1; ${action.shell}`], { cwd, env: childEnv() }).stdout.text();
    return ["Bash", { command: action.shell }, run];
  }
  if (action.write) {
    const file_path = resolve(cwd, action.write);
    return ["Write", { file_path, content: action.content }, () => writeFileSync(file_path, action.content)];
  }
  if (action.native === "EnterWorktree") return [action.native, action.args, enterWorktree];
  if (action.native) return [action.native, { plan: readFileSync(planFilePath, "utf8"), planFilePath }, exitPlanMode];
  return [`mcp__lookover__${action.ours}`, action.args, () => callOurs(action.ours, action.args)];
}

async function use(action) {
  const [tool_name, tool_input, run] = toolFor(action);
  const call = { tool_name, tool_input, tool_use_id: crypto.randomUUID() };
  const { blocked, hookSpecificOutput: verdict } = await fire("PreToolUse", call);
  let tool_response = blocked ?? verdict?.permissionDecisionReason;
  try {
    if (tool_response === undefined) {
      tool_response = (await run(call)) ?? "";
      await fire("PostToolUse", { ...call, tool_response });
    }
  } catch (error) {
    if (error instanceof TurnEnded) throw error;
    tool_response = error.message;
  }
  if (typeof tool_response === "string") history.push(tool_response);
  await fire("PostToolBatch", { tool_calls: [{ ...call, tool_response }] });
}

/** Nothing if the person interrupts or the provider fails, after which no Stop fires. */
async function askModel() {
  const cutShort = new AbortController();
  void nextKey().then(({ key }) => cutShort.abort(key));
  try {
    const response = await fetch(modelUrl, { method: "POST", body: JSON.stringify(history), signal: cutShort.signal });
    return JSON.parse((await response.text()).slice("data:".length));
  } catch {
    if (cutShort.signal.reason === "escape") await fire("Interrupt", { source: "user", reason: "stop" });
    else await fire("StopFailure", { error: "server_error" });
  }
}

async function work(reminder?: string) {
  history.push(reminder);
  let stop_hook_active = false;
  for (let action = await askModel(); action; action = await askModel()) {
    if (action.say === undefined) {
      await use(action);
      continue;
    }
    const { decision, hookSpecificOutput } = await fire("Stop", {
      stop_hook_active,
      last_assistant_message: action.say,
    });
    if (decision === "block") console.log("hook error: Stop was blocked");
    if (!hookSpecificOutput?.additionalContext) return;
    stop_hook_active = true;
  }
}

async function prompted(prompt, source = "user") {
  history.push(prompt);
  await fire("UserPromptSubmit", { prompt, source });
  await work();
}

async function switchSession(source, id = crypto.randomUUID()) {
  await fire("SessionEnd", { reason: source });
  [session_id, history] = [id, [mcp.getInstructions()]];
  await fire("SessionStart", { source });
}

/** A command file's own shell line would run in the sandbox, which blocks every socket. */
async function expandCommand(prompt) {
  const command_name = prompt.slice(1);
  const text = readFileSync(inHome(".claude/commands", `${command_name}.md`), "utf8");
  if (text.includes("!`")) return console.log("The sandbox blocked the command.");
  const fields = { expansion_type: "slash_command", command_name, command_args: "", prompt };
  const { decision, reason } = await fire("UserPromptExpansion", fields);
  return decision === "block" ? console.log(reason) : prompted(text);
}

async function exit() {
  await fire("SessionEnd", { reason: "other" });
  await mcp.close();
  process.exit(0);
}

function typed(text) {
  const [command, argument] = text.split(" ");
  if (command === "/clear" || command === "/resume") return switchSession(command.slice(1), argument);
  if (command !== "/plan") return command.startsWith("/") ? expandCommand(text) : prompted(text);
  mode = "plan";
}

function takeTurn(turn) {
  turns = turns
    .then(turn)
    .catch((error) => error instanceof TurnEnded || console.log(error))
    .then(() => console.log(`idle ${session_id}`));
}

takeTurn(() => fire("SessionStart", { source: options.resume ? "resume" : "startup" }));
if (options.prompt !== undefined) takeTurn(() => prompted(options.prompt).then(exit));
else {
  for await (const line of console) {
    const input = JSON.parse(line);
    if (input.key) onKey(input);
    else takeTurn(() => typed(input.text));
  }
}
