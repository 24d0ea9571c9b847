import type { agentRequests } from "../../shared/protocol/agent.ts";
import type { Handlers } from "../rpc/handlers.ts";
import type { Agents } from "./agents.ts";

export function agentHandlers(agents: Agents): Handlers<keyof typeof agentRequests> {
  return {
    "context/get": (params) => agents.context(params),
    "context/threads": (params) => agents.threadList(params),
    "context/delivered": ({ receipt }) => {
      agents.inbox.markDelivered(receipt);
      return {};
    },
    "session/event": (params) => agents.event(params),
    "session/approvedInAgent": async ({ session }, call) => ({
      recorded: await agents.plans.approveInAgent(session, call),
    }),
    "gate/check": (params) => agents.checkGate(params),
    "verdict/send": (params, call) => agents.verdicts.send(params, call),
    "verdict/wait": (params, call) => agents.awaitVerdict(params, call),
  };
}
