// The process that waits beside an idle session, to start a turn when the person sends something.
import { awaitWake, reportWakeFailed } from "../../shared/sessions/wake.ts";
import type { Hook } from "./hook.ts";

/** True once a turn should start. False when another waiter takes over, a turn starts by itself, or the session ends. */
export async function waitToWake(hook: Hook): Promise<boolean> {
  const record = hook.record() ?? hook.note(undefined);
  return record !== undefined && awaitWake(record);
}

/** Tells the person at once that the agent has not had the review. */
export function wakeFailed({ name }: Hook): void {
  if (name) reportWakeFailed(name);
}
