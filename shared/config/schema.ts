import * as z from "zod";

const AgentSettings = z.strictObject({
  planExitAgent: z.string().min(1).optional().describe("What this agent switches to when its plan is approved"),
});

export const ConfigFile = z.strictObject({
  planExitAgent: z
    .string()
    .min(1)
    .optional()
    .describe("What an agent switches to when its plan is approved, unless `agents` names another"),
  requirePlan: z.boolean().optional().describe("Deny an agent's edits until a plan of its session is approved"),
  deliver: z
    .enum(["next-step", "on-send"])
    .optional()
    .describe("When a comment reaches the agent: at its next step, or only once the review is sent"),
  recordTurns: z
    .boolean()
    .optional()
    .describe("Keep each prompt and what its turn changed, in repositories where you have used Lookover"),
  openPane: z.boolean().optional().describe("Open a pane for a plan when no surface is attached"),
  maxUntrackedFileBytes: z.int().min(0).optional().describe("Larger untracked files are skipped"),
  theme: z.enum(["auto", "dark", "light"]).optional().describe("The terminal's colours; `auto` follows its background"),
  layout: z.enum(["unified", "side-by-side"]).optional().describe("How the terminal shows a diff at first"),
  wrap: z
    .union([z.boolean(), z.literal("prose")])
    .optional()
    .describe("Wrap long lines instead of cutting them: in every file, in none, or in Markdown and its like"),
  tabWidth: z.int().min(1).max(16).optional().describe("Columns from one tab stop to the next"),
  mouse: z.boolean().optional().describe("Take clicks and the wheel in the terminal"),
  notifications: z
    .boolean()
    .optional()
    .describe("Ask the terminal for a notification when something begins to wait for you"),
  agents: z.record(z.string(), AgentSettings).optional().describe("Settings for one agent, as in `[agents.claude]`"),
  keys: z
    .record(z.string(), z.union([z.string(), z.array(z.string())]))
    .optional()
    .describe("Keys for the terminal's commands, by command name"),
});

export type Config = Required<z.infer<typeof ConfigFile>>;
