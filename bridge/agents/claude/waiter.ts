// An `asyncRewake` hook. Exit code 2 starts a turn in an idle session, and the model is given what is on stderr.
import type { Waiter } from "../../hooks/adapter.ts";
import { waitToWake } from "../../hooks/waiter.ts";
import { enterEvent, isAttended } from "./event.ts";

const WAKE = 2;
const UNREAD = "The user sent you something in Lookover. Read it with the review tool's current action.";

export const wait: Waiter = async (payload, hook) => {
  const event = enterEvent(payload, hook);
  // A headless run would wait for this hook instead of ending.
  if (!event || event.agent_id !== undefined || !isAttended()) return 0;
  while (await waitToWake(hook)) {
    const { text, fault } = await hook.ask("tool-done");
    if (text === undefined && fault === undefined) continue;
    hook.exitIfAbandoned();
    await Bun.write(Bun.stderr, `${text ?? UNREAD}\n`);
    hook.note("request");
    await hook.acknowledge();
    return WAKE;
  }
  return 0;
};
