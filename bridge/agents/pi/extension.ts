// Runs inside Pi, straight from the installed package. Pi loads it afresh for each session.
import { OPEN_COMMANDS, OPEN_DESCRIPTION } from "../../hooks/open-command.ts";
import type { PluginSettings } from "../../plugin/program.ts";
import { Review } from "../../plugin/review.ts";
import { WAKE_PROMPT } from "../../plugin/wake-prompt.ts";
import type { Context, Pi } from "./interface.ts";

const NOTE = { customType: "lookover", content: WAKE_PROMPT, display: true };

/** Pi's subagents are headless copies that an extension starts. They inherit this, and so their session's gate. */
const MAIN_SESSION = "LOOKOVER_PI_SESSION";

const idOf = ({ sessionManager }: Context): string => sessionManager.getSessionId();

function addTools(pi: Pi, review: Review): void {
  for (const { name, title, description, inputSchema } of review.tools) {
    pi.registerTool({
      name,
      label: title,
      description,
      parameters: inputSchema,
      // An edit in the same answer must not start before the plan is submitted.
      executionMode: "sequential",
      async execute(_, args, signal, __, context) {
        return { content: [{ type: "text", text: await review.run(idOf(context), name, args, signal) }], details: {} };
      },
    });
  }
}

/** `heldDenial` is the loader's gate, for a session that began while the program was broken. */
export function lookoverExtension(
  pi: Pi,
  settings: PluginSettings,
  heldDenial: (session: string, tool: string) => string | undefined,
): void {
  let review: Review | undefined;

  /** A headless run ends instead of waiting. */
  function idle(context: Context): void {
    if (context.hasUI) review?.idle(idOf(context));
  }

  pi.on("session_start", async (_, context) => {
    const resume = async (): Promise<void> => pi.sendMessage(NOTE, { triggerTurn: true });
    const parent = context.hasUI ? undefined : process.env[MAIN_SESSION];
    const parentOf = async (id: string): Promise<string | undefined> => (id === parent ? undefined : parent);
    process.env[MAIN_SESSION] = parent ?? idOf(context);
    review = await Review.open(settings, { agent: "pi", directory: context.cwd, parentOf, resume });
    if (review) addTools(pi, review);
    idle(context);
  });
  pi.on("before_agent_start", ({ prompt, systemPromptOptions }, context) => {
    if (!review) return;
    systemPromptOptions.sections.lookover = review.rules;
    review.prompted(idOf(context), prompt ?? WAKE_PROMPT);
  });
  pi.on("context", async ({ messages }, context) => {
    const text = await review?.context(idOf(context));
    if (text === undefined) return undefined;
    return { messages: [...messages, { role: "user", content: [{ type: "text", text }], timestamp: Date.now() }] };
  });
  pi.on("tool_call", async ({ toolName, input }, context) => {
    const reason = review ? await review.denial(idOf(context), toolName, input) : heldDenial(idOf(context), toolName);
    return reason === undefined ? undefined : { block: true, reason };
  });
  pi.on("agent_before_settle", async ({ entries, outcome }, context) => {
    if (outcome === "error") await review?.failed(idOf(context));
    if (outcome !== "completed" || !(await review?.hasNewsAtStop(idOf(context)))) return undefined;
    return { entries: [...entries, { type: "custom_message", ...NOTE }], continue: true };
  });
  pi.on("agent_settled", (_, context) => idle(context));
  pi.on("session_shutdown", ({ reason }, context) =>
    reason === "reload" ? review?.close() : review?.ended(idOf(context)),
  );

  for (const name of OPEN_COMMANDS) {
    pi.registerCommand(name, {
      description: OPEN_DESCRIPTION,
      handler: async (_, { ui }) => ui.notify((await review?.reveal()) ?? "This is not a git repository.", "info"),
    });
  }
}
