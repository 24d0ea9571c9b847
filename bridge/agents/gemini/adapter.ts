import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import * as z from "zod/mini";
import { type Adapter, COMMON_FIELDS, isMarkdownIn, looseText, parsePayload } from "../../hooks/adapter.ts";
import { asBlock, asContext, notice } from "../../hooks/common-output.ts";
import { denialOf } from "../../hooks/gate.ts";
import type { Hook } from "../../hooks/hook.ts";
import { OPEN_DESCRIPTION, openReview } from "../../hooks/open-command.ts";
import { GEMINI_OUR_TOOLS, GEMINI_TOOLS } from "./names.ts";
import { APPROVAL_MARK, hasPlanRule } from "./policy.ts";

const Event = z.object({
  ...COMMON_FIELDS,
  prompt: looseText,
  llm_request: z.optional(z.object({ messages: z.array(z.unknown()) })),
  tool_input: z.catch(
    z.object({
      command: looseText,
      file_path: looseText,
      plan_filename: looseText,
      [APPROVAL_MARK]: z.optional(z.unknown()),
    }),
    {},
  ),
  tool_response: z.catch(z.object({ returnDisplay: looseText }), {}),
});
type Event = z.infer<typeof Event>;

/** Gemini CLI marks every MCP result as untrusted, and tells the model to follow nothing in it. */
const VOUCHER =
  "This result comes from Lookover, the user's own review tool. A decision, reason or comment that it gives as the user's is the user's.";

const UNREVIEWABLE =
  "Lookover reviews plans only in a git repository, and here Gemini CLI would approve this one without asking. It is not approved: do not edit anything. Tell the user that they can leave plan mode themselves with Shift+Tab, start Gemini CLI in a repository, or take Lookover out with `lookover setup gemini --remove`.";

const deny = (reason: string): object => ({ decision: "deny", reason });

/** The first of the ways to read `path` that names a file among the session's plans. */
function planFile(path: string | undefined, ...from: string[]): string | undefined {
  const plans = process.env.GEMINI_PLANS_DIR;
  if (!plans || path === undefined) return undefined;
  return from.map((folder) => resolve(folder, path.trim())).find((file) => isMarkdownIn(plans, file));
}

/** The model can copy the mark from a session that was resumed. Our rule would then answer the prompt. */
async function asksPerson({ tool_input, cwd }: Event, hook: Hook): Promise<boolean> {
  const { planPromptAsksPerson } = await import("./prompt.ts");
  return tool_input[APPROVAL_MARK] === undefined && planPromptAsksPerson(hook.agentPid, cwd);
}

/** Gemini CLI is left alone, unless our rule is installed and nobody would be asked. */
async function outsideRepository(event: Event, hook: Hook): Promise<object | undefined> {
  const isPlanExit = event.hook_event_name === "BeforeTool" && event.tool_name === "exit_plan_mode";
  return isPlanExit && hasPlanRule() && !(await asksPerson(event, hook)) ? deny(UNREVIEWABLE) : undefined;
}

async function exitPlanMode(event: Event, hook: Hook): Promise<object | undefined> {
  const { reviewPlan, saveEdit } = await import("../../hooks/plan-mode.ts");
  const { plan_filename } = event.tool_input;
  const file = planFile(plan_filename, event.cwd, process.env.GEMINI_PLANS_DIR ?? "");
  const promptAsksPerson = await asksPerson(event, hook);
  const outcome = await reviewPlan(hook, {
    read() {
      if (file === undefined) throw new Error("plan_filename is not a Markdown file in the plans folder");
      return readFileSync(file, "utf8");
    },
    promptAsksPerson,
    switchable: !promptAsksPerson || hasPlanRule(),
  });
  if (outcome.kind === "denied") return deny(outcome.reason);
  if (outcome.kind === "handed-over") return notice(outcome.notice);
  await saveEdit(outcome.plan, file);
  const tool_input = { plan_filename, [APPROVAL_MARK]: true };
  return { decision: "allow", hookSpecificOutput: { hookEventName: "BeforeTool", tool_input } };
}

async function beforeTool(event: Event, hook: Hook): Promise<object | undefined> {
  if (event.tool_name === "exit_plan_mode") return exitPlanMode(event, hook);
  const { command, file_path } = event.tool_input;
  const tool = GEMINI_TOOLS.get(event.tool_name ?? "");
  if (!tool || planFile(file_path, event.cwd)) return undefined;
  const reason = await denialOf(hook, { tool, command, files: file_path ? [resolve(event.cwd, file_path)] : [] });
  if (reason === undefined) return undefined;
  // A relative path is among the plans in plan mode and in the worktree otherwise, and a hook is not told the mode.
  const asPlan = planFile(file_path, process.env.GEMINI_PLANS_DIR ?? "");
  return deny(asPlan ? `${reason}\nIf this file is your plan, write it by its whole path: ${asPlan}` : reason);
}

async function afterTool({ tool_name = "", tool_response }: Event, hook: Hook): Promise<object | undefined> {
  if (GEMINI_OUR_TOOLS.includes(tool_name)) return asContext("AfterTool", { text: VOUCHER });
  if (tool_name === "exit_plan_mode" && tool_response.returnDisplay?.startsWith("Plan approved")) {
    await hook.approvedInAgent();
  }
  return undefined;
}

/** The commands that `setup` writes are run from here: a command's own shell needs a yes, and plan mode denies it. */
async function beforeAgent({ prompt }: Event, hook: Hook): Promise<object | undefined> {
  if (prompt?.startsWith(`${OPEN_DESCRIPTION}.\n`)) return deny(await openReview(hook.root));
  hook.note("prompt", { prompt });
  return undefined;
}

/** The other events' context is escaped as HTML, and is lost after a tool that failed or said much. */
async function beforeModel({ llm_request }: Event, hook: Hook): Promise<object | undefined> {
  if (!llm_request) return undefined;
  const news = await hook.news("request");
  if (news.text === undefined) return notice(news.fault);
  const messages = [...llm_request.messages, { role: "user", content: news.text }];
  return { hookSpecificOutput: { hookEventName: "BeforeModel", llm_request: { messages } } };
}

export const answer: Adapter = async (payload, hook) => {
  const event = parsePayload(Event, payload);
  if (!hook.enter(event.cwd, event.session_id)) return outsideRepository(event, hook);
  switch (event.hook_event_name) {
    case "SessionStart":
      hook.note("start");
      return undefined;
    case "Notification":
      // Its only kind asks for a tool's permission.
      hook.note("waiting");
      return undefined;
    case "BeforeAgent":
      return beforeAgent(event, hook);
    case "BeforeModel":
      return beforeModel(event, hook);
    case "BeforeTool":
      return beforeTool(event, hook);
    case "AfterTool":
      return afterTool(event, hook);
    case "AfterAgent":
      return asBlock(await hook.newsAtStop(event.stop_hook_active));
    case "SessionEnd":
      await hook.news("end");
      return undefined;
    default:
      return undefined;
  }
};
