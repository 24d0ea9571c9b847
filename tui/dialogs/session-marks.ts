import type { AgentSession } from "../../shared/protocol/index.ts";
import { sessionStateLabel } from "../../shared/sessions/labels.ts";
import { type Span, span } from "../draw/text.ts";
import type { Color } from "../draw/theme.ts";

export const SESSION_COLORS: Record<AgentSession["state"], Color> = {
  working: "agent",
  idle: "faint",
  waiting: "warning",
};

/** A session's state. One that sending would not wake is a warning. */
export function sessionStateSpan(session: AgentSession): Span {
  const { state, canWake } = session;
  return span(sessionStateLabel(session), state === "idle" && !canWake ? "warning" : SESSION_COLORS[state]);
}
