// The commands that open the plan modal and the pickers, and those that work inside them.
import type { App } from "../app.ts";
import { LIST_COMMANDS, PICKER_COMMANDS, SEND_COMMANDS } from "../pickers/commands.ts";
import { FIELD_COMMANDS, MODAL_COMMANDS, PLAN_COMMANDS } from "../plan/commands.ts";
import { planQueue } from "../plan/queue.ts";
import type { Command, CommandGroup } from "./command.ts";

/** Commands of the review that open something over it. */
export const OPENING_GROUPS: { title: string; commands: readonly Command[] }[] = [
  { title: "Find and send", commands: PICKER_COMMANDS },
  { title: "Plans", commands: PLAN_COMMANDS },
];

/** Commands that work inside an overlay. */
export const OVERLAY_GROUPS: readonly CommandGroup[] = [
  { title: "In a plan", context: "plan", commands: MODAL_COMMANDS },
  { title: "Typing in a plan", context: "plan-field", commands: FIELD_COMMANDS },
  { title: "In a list", context: "list", commands: LIST_COMMANDS },
  { title: "Sending the review", context: "send", commands: SEND_COMMANDS },
];

/** Called once, after the first frame: starts what opens by itself. */
export function startOverlays(app: App): void {
  planQueue(app).watch();
}
