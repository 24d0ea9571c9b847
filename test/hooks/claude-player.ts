// Not Claude Code: a process that plays its side of the published hook contract, from the settings that `setup` wrote.
// test/agents/claude-types.suite.ts holds what it sends and receives against the published types.
import { appendFileSync, readFileSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";

const CONTEXT_CAP = 10_000;

const [modelUrl, prompt, firstMode] = process.argv.slice(2);
const readJson = (...path) => JSON.parse(readFileSync(join(homedir(), ...path), "utf8"));
const { hooks } = readJson(".claude", "settings.json");
const server = readJson(".claude.json").mcpServers.lookover;
const env = { ...process.env, CLAUDE_PROJECT_DIR: process.cwd() };
const planFilePath = join(homedir(), ".claude", "plans", "plan.md");
const session_id = crypto.randomUUID();
let mode = firstMode;

const mcp = new Client({ name: "claude-code", version: "0" });
await mcp.connect(new StdioClientTransport({ ...server, env: { ...env, ...server.env } }));
const history = [mcp.getInstructions(), prompt];

async function fire(hook_event_name, fields) {
  const group = hooks[hook_event_name]?.find(({ matcher = "" }) => new RegExp(matcher).test(fields.tool_name));
  if (!group) return {};
  const input = {
    session_id,
    transcript_path: "",
    cwd: process.cwd(),
    permission_mode: mode,
    hook_event_name,
    ...fields,
  };
  const hook = Bun.spawn(["sh", "-c", group.hooks[0].command], { env, stdin: Buffer.from(JSON.stringify(input)) });
  const output = JSON.parse((await hook.stdout.text()) || "{}");
  if ((await hook.exited) !== 0) throw new Error(`the ${hook_event_name} hook exited with ${hook.exitCode}`);
  appendFileSync(join(homedir(), "exchanges.jsonl"), `${JSON.stringify({ input, output })}\n`);
  if (output.systemMessage) console.log(output.systemMessage);
  history.push(output.hookSpecificOutput?.additionalContext?.slice(0, CONTEXT_CAP));
  return output;
}

/** Where no hook decides, the person says yes in the agent's own prompt. */
async function exitPlanMode({ tool_name, tool_input }) {
  const { decision } = (await fire("PermissionRequest", { tool_name, tool_input })).hookSpecificOutput ?? {};
  if (decision?.behavior === "deny") throw new Error(decision.message);
  if (!decision?.updatedInput) console.log("Approved in the agent's own prompt");
  mode = decision?.updatedPermissions?.[0].mode ?? "default";
  return `Left plan mode for ${mode}. The plan file says: ${readFileSync(planFilePath, "utf8")}`;
}

function toolFor(action): [string, object, (call) => unknown] {
  if (action.shell) {
    const run = () => Bun.spawn(["sh", "-c", action.shell]).stdout.text();
    return ["Bash", { command: action.shell }, run];
  }
  if (action.write) {
    const file_path = action.write.startsWith("/") ? action.write : join(process.cwd(), action.write);
    return ["Write", { file_path, content: action.content }, () => writeFileSync(file_path, action.content)];
  }
  if (action.native) return ["ExitPlanMode", { plan: readFileSync(planFilePath, "utf8"), planFilePath }, exitPlanMode];
  const call = () =>
    mcp.callTool({ name: action.ours, arguments: action.args }, undefined, { timeout: server.timeout });
  return [`mcp__lookover__${action.ours}`, action.args, async () => (await call()).content[0].text];
}

async function use(action) {
  const [tool_name, tool_input, run] = toolFor(action);
  const call = { tool_name, tool_input, tool_use_id: crypto.randomUUID() };
  const { hookSpecificOutput: verdict } = await fire("PreToolUse", call);
  try {
    if (verdict?.permissionDecision === "deny") throw new Error(verdict.permissionDecisionReason);
    const tool_response = (await run(call)) ?? "";
    history.push(tool_response);
    await fire("PostToolUse", { ...call, tool_response });
  } catch (error) {
    history.push(error.message);
  }
  await fire("PostToolBatch", { tool_calls: [call] });
}

await fire("SessionStart", { source: "startup" });
await fire("UserPromptSubmit", { prompt });
for (let stop_hook_active = false; ; ) {
  const response = await fetch(modelUrl, { method: "POST", body: JSON.stringify(history) });
  const action = JSON.parse((await response.text()).slice("data:".length));
  if (action.say === undefined) {
    await use(action);
    continue;
  }
  const { decision, reason } = await fire("Stop", { stop_hook_active, last_assistant_message: action.say });
  if (decision !== "block") break;
  history.push(reason);
  stop_hook_active = true;
}
await fire("SessionEnd", { reason: "other" });
await mcp.close();
