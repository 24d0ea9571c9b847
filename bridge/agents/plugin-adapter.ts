// The program's side of a plugin that runs inside an agent, and runs `lookover hook AGENT` at each step.
import { resolve } from "node:path";
import * as z from "zod/mini";
import { heldFile } from "../../shared/sessions/files.ts";
import { type Adapter, isMarkdownIn, looseText, parsePayload } from "../hooks/adapter.ts";
import { denialOf } from "../hooks/gate.ts";
import { causeOf, type Hook } from "../hooks/hook.ts";
import { openReview } from "../hooks/open-command.ts";
import { PLANNING_RULES } from "../planning-rules.ts";
import type { Answers, Question } from "../plugin/program.ts";
import { WAKE_PROMPT } from "../plugin/wake-prompt.ts";
import type { GatedTools } from "./agent.ts";

export interface PluginGate {
  tools: GatedTools;
  /** What an edit writes, by the paths in its arguments. */
  filesOf(args: unknown): string[];
  /** Where the agent keeps its own plan files, which the gate lets through. */
  planFolders?(root: string): string[];
}

const Event = z.object({
  event: z.enum([
    "hello",
    "request",
    "failed",
    "gate",
    "tool",
    "stop",
    "idle",
    "waiting",
    "end",
    "open",
  ] satisfies Question[]),
  cwd: z.string(),
  session: looseText,
  subagent: z.optional(z.boolean()),
  prompt: looseText,
  tool: looseText,
  args: z.optional(z.unknown()),
  waitSeconds: z.optional(z.number()),
  receipts: z.optional(z.array(z.object({ receipt: z.string(), root: z.string() }))),
});
type Event = z.infer<typeof Event>;

const ShellInput = z.catch(z.object({ command: looseText }), {});

async function hello(gated: GatedTools): Promise<Answers["hello"]> {
  const { TOOLS } = await import("../tools/index.ts");
  const tools = TOOLS.map(({ name, title, description, inputSchema }) => ({ name, title, description, inputSchema }));
  return { rules: PLANNING_RULES, tools, gated: [...gated.keys()] };
}

async function check(gate: PluginGate, { tool: name = "", args, cwd }: Event, hook: Hook): Promise<Answers["gate"]> {
  const tool = gate.tools.get(name);
  if (!tool) return {};
  const files = tool === "edit" ? gate.filesOf(args).map((file) => resolve(cwd, file.trim())) : [];
  const isPlan = (file: string): unknown => gate.planFolders?.(hook.root).some((folder) => isMarkdownIn(folder, file));
  if (files.length > 0 && files.every(isPlan)) return {};
  return { denial: await denialOf(hook, { tool, files, command: z.parse(ShellInput, args).command }) };
}

async function request({ prompt }: Event, hook: Hook): Promise<Answers["request"]> {
  if (prompt !== undefined) hook.note("prompt", { prompt: prompt === WAKE_PROMPT ? undefined : prompt });
  return { ...(await hook.news("request")), heldFile: hook.name && heldFile(hook.name), receipts: hook.handed };
}

async function idle(hook: Hook): Promise<Answers["idle"]> {
  // A turn that failed or was broken off had no `stop`.
  if ((hook.record()?.state ?? "idle") !== "idle") hook.note("stop");
  const { waitToWake } = await import("../hooks/waiter.ts");
  return { wake: await waitToWake(hook) };
}

async function runTool({ tool: name, args, waitSeconds = 0 }: Event, hook: Hook): Promise<Answers["tool"]> {
  const { TOOLS } = await import("../tools/index.ts");
  const tool = TOOLS.find((known) => known.name === name);
  if (!tool) return { error: `there is no tool ${name}; restart the agent` };
  let approvedExitAgent: string | undefined;
  try {
    const text = await tool.run(args, {
      client: await hook.client(),
      planClient: await hook.client(hook.planRoot),
      session: hook.session,
      waitMs: waitSeconds * 1000,
      onRound: () => hook.exitIfAbandoned(),
      onDecision(plan) {
        hook.exitIfAbandoned();
        // An approval that is only repeated was for earlier work, and must not end plan mode again.
        if (plan.state === "approved" && !plan.delivered) approvedExitAgent = plan.exitAgent;
      },
    });
    return { text, approvedExitAgent };
  } catch (error) {
    return { error: causeOf(error) };
  }
}

export function pluginAdapter(gate: PluginGate): Adapter {
  return async (payload, hook) => {
    const event = parsePayload(Event, payload);
    if (!hook.enter(event.cwd, event.session, { subagent: event.subagent, wakes: true })) return {};
    switch (event.event) {
      case "hello":
        return hello(gate.tools);
      case "open":
        return { text: await openReview(hook.root) };
      case "gate":
        return check(gate, event, hook);
      case "tool":
        return runTool(event, hook);
      case "stop":
        // A headless run may exit before it goes on, so the delivery is left to the request that follows.
        return hook.news("stop", { peek: true });
      case "idle":
        return idle(hook);
      case "request":
        return request(event, hook);
      case "failed":
        for (const { receipt, root } of event.receipts ?? [])
          await hook.request("context/undelivered", { receipt }, root);
        return {};
      case "waiting":
        hook.note("waiting");
        return {};
      case "end":
        return hook.news("end");
    }
  };
}
