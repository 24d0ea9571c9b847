import * as z from "zod";
import { Nothing } from "./common.ts";
import type { Events, Requests } from "./declare.ts";

export const AgentSession = z.object({
  id: z.string().describe("Names it among this worktree's sessions"),
  agent: z.string(),
  title: z.string().describe("The start of its first prompt, or empty"),
  state: z.enum(["working", "idle", "waiting"]).describe("`waiting`: for the person"),
  canWake: z.boolean().describe("Sending starts a turn in it when it is idle"),
});
export type AgentSession = z.infer<typeof AgentSession>;

export const Delivery = z
  .object({
    state: z
      .enum(["delivered", "waking", "next-step", "stuck"])
      .describe("`stuck`: no agent has had it, and none will until the person acts"),
    text: z.string().describe("A sentence for the person, with what to do"),
  })
  .describe("How far the sent reviews, plan decisions and comments sent now have got");
export type Delivery = z.infer<typeof Delivery>;

export const Addressee = z
  .string()
  .min(1)
  .max(800)
  .describe("A session's id or its start, the name of an agent that has one session here, or `all`");

export const sessionRequests = {
  "session/list": {
    summary: "The live agent sessions of this worktree, the one that worked last first.",
    params: Nothing,
    result: z.object({ sessions: z.array(AgentSession), delivery: Delivery.optional() }),
  },
} satisfies Requests;

export const sessionEvents = {
  "session/changed": { summary: "`session/list` has this new answer.", params: sessionRequests["session/list"].result },
} satisfies Events;
