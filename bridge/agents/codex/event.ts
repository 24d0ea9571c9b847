import * as z from "zod/mini";
import { COMMON_FIELDS, looseText, parsePayload } from "../../hooks/adapter.ts";
import type { Hook } from "../../hooks/hook.ts";

const Event = z.object({
  ...COMMON_FIELDS,
  agent_id: looseText,
  turn_id: looseText,
  transcript_path: looseText,
  source: looseText,
  prompt: looseText,
  tool_input: z.catch(z.object({ command: looseText }), {}),
});
export type Event = z.infer<typeof Event>;

/** Reads the event, and names its session to `hook`. Nothing outside a repository. */
export function enterEvent(payload: unknown, hook: Hook): Event | undefined {
  const event = parsePayload(Event, payload);
  return hook.enter(event.cwd, event.session_id, { subagent: event.agent_id, wakes: true }) ? event : undefined;
}
