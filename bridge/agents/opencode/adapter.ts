// The program's side of the OpenCode plugin, which runs `lookover hook opencode` at each step.
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import * as z from "zod/mini";
import { type Adapter, isMarkdownIn, looseText, parsePayload } from "../../hooks/adapter.ts";
import { causeOf, type Hook } from "../../hooks/hook.ts";
import { PLANNING_RULES } from "../../planning-rules.ts";
import { OPENCODE_TOOLS, opencodeData } from "./names.ts";
import type { Answers, Question } from "./plugin/program.ts";

const Event = z.object({
  event: z.enum(["hello", "request", "gate", "tool", "stop", "end"] satisfies Question[]),
  cwd: z.string(),
  session: looseText,
  subagent: z.optional(z.boolean()),
  tool: looseText,
  args: z.optional(z.unknown()),
  waitSeconds: z.optional(z.number()),
});
type Event = z.infer<typeof Event>;

const ToolInput = z.catch(
  z.object({ command: looseText, filePath: looseText, path: looseText, patchText: looseText }),
  {},
);
const PATCHED_FILE = /(?<=^\s*\*\*\* (?:(?:Add|Update|Delete) File|Move to):).*/gm;

async function hello(): Promise<Answers["hello"]> {
  const { TOOLS } = await import("../../tools/index.ts");
  const tools = TOOLS.map(({ name, description, inputSchema }) => ({ name, description, inputSchema }));
  return { rules: PLANNING_RULES, tools, gated: [...OPENCODE_TOOLS.keys()] };
}

async function gate(event: Event, hook: Hook): Promise<Answers["gate"]> {
  const tool = OPENCODE_TOOLS.get(event.tool ?? "");
  if (!tool) return {};
  const { command, filePath, path, patchText } = z.parse(ToolInput, event.args);
  const files = [filePath, path, ...(patchText?.match(PATCHED_FILE) ?? [])].filter((file) => file !== undefined);
  const planFolders = [
    join(hook.root, ".opencode", "plans"),
    join(opencodeData(), "plans"),
    join(homedir(), ".opencode", "plan"),
  ];
  const isPlan = (file: string): boolean =>
    planFolders.some((folder) => isMarkdownIn(folder, resolve(event.cwd, file.trim())));
  if (tool === "edit" && files.length > 0 && files.every(isPlan)) return {};
  return { denial: await hook.denial(tool, command) };
}

async function runTool({ tool: name, args, waitSeconds = 0 }: Event, hook: Hook): Promise<Answers["tool"]> {
  const { TOOLS } = await import("../../tools/index.ts");
  const tool = TOOLS.find((known) => known.name === name);
  if (!tool) return { error: `there is no tool ${name}; restart OpenCode` };
  let approvedExitAgent: string | undefined;
  try {
    const text = await tool.run(args, {
      client: await hook.client(),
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

export const answer: Adapter = async (payload, hook) => {
  const event = parsePayload(Event, payload);
  if (!hook.enter(event.cwd, event.session, event.subagent)) return {};
  switch (event.event) {
    case "hello":
      return hello();
    case "gate":
      return gate(event, hook);
    case "tool":
      return runTool(event, hook);
    case "stop":
      // `opencode run` may exit before it goes on, so the delivery is left to the request that follows.
      return hook.news("stop", { peek: true });
    default:
      return hook.news(event.event);
  }
};
