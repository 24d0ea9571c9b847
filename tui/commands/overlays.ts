// The commands that open the plan modal and the pickers, and those that work inside them.
import type { App } from "../app.ts";
import type { Command, CommandGroup } from "./command.ts";

/** Commands of the review that open something over it. */
export const OPENING_GROUPS: { title: string; commands: readonly Command[] }[] = [];

/** Commands that work inside an overlay. */
export const OVERLAY_GROUPS: readonly CommandGroup[] = [];

/** Called once, after the first frame: starts what opens by itself. */
export function startOverlays(_app: App): void {}
