// What the person is told of something that they sent. Pure.
import { agentLabel } from "../../shared/plan/labels.ts";
import type { AgentSession, Delivery } from "../../shared/protocol/index.ts";

export type Sent = "the review" | "the decision" | "the comment";

export interface Outstanding {
  what: Sent;
  /** Left out: it is for no session that is here. */
  session?: Pick<AgentSession, "agent" | "state">;
  /** The session is being woken, or waits in one of our calls, which will hand it over. */
  isOnItsWay?: boolean;
}

const WORST_FIRST: Delivery["state"][] = ["stuck", "next-step", "waking", "delivered"];

function deliveryOf({ what, session, isOnItsWay }: Outstanding): Delivery {
  if (!session) return { state: "stuck", text: `No agent has had ${what}. The next one here gets it with its prompt.` };
  const agent = agentLabel(session.agent);
  if (isOnItsWay) return { state: "waking", text: `Waking ${agent} with ${what}.` };
  if (session.state === "working") return { state: "next-step", text: `${agent} gets ${what} at its next step.` };
  const remedy = session.state === "waiting" ? "Answer what it asks first" : "Type anything in its chat";
  return { state: "stuck", text: `${agent} has not had ${what}. ${remedy}.` };
}

/** Of several things on their way, the one that most needs the person. */
export function worstDelivery(outstanding: readonly Outstanding[]): Delivery | undefined {
  const rank = ({ state }: Delivery): number => WORST_FIRST.indexOf(state);
  return outstanding.map(deliveryOf).sort((a, b) => rank(a) - rank(b))[0];
}

export const delivered = (agent: string | undefined, what: Sent): Delivery => ({
  state: "delivered",
  text: `${agent === undefined ? "The agent" : agentLabel(agent)} has ${what}.`,
});
