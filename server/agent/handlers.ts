import type { agentRequests } from "../../shared/protocol/agent.ts";
import type { sessionRequests } from "../../shared/protocol/session.ts";
import type { Plans } from "../plan/plans.ts";
import type { Handlers } from "../rpc/handlers.ts";
import type { Sessions } from "../session/sessions.ts";
import type { Agents } from "./agents.ts";

type Methods = keyof typeof agentRequests | keyof typeof sessionRequests;

export function agentHandlers(agents: Agents, sessions: Sessions, plans: Plans): Handlers<Methods> {
  return {
    "context/get": (params) => agents.context(params),
    "context/threads": (params) => agents.threadList(params),
    "context/delivered": ({ receipt }) => {
      agents.mailbox.markDelivered(receipt);
      return {};
    },
    "context/undelivered": ({ receipt }) => {
      agents.mailbox.takeBack(receipt);
      return {};
    },
    "session/list": () => {
      sessions.check();
      return agents.dispatcher.list();
    },
    "session/event": (params) => agents.event(params),
    "session/approvedInAgent": async (params, call) => ({ recorded: await plans.approveInAgent(params, call) }),
    "gate/check": (params) => agents.checkGate(params),
    "verdict/preview": (params) => agents.sending.preview(params),
    "verdict/send": (params, call) => agents.sending.send(params, call),
    "verdict/wait": (params, call) => agents.awaitVerdict(params, call),
  };
}
