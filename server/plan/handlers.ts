import type { planRequests } from "../../shared/protocol/plan.ts";
import type { Handlers } from "../rpc/handlers.ts";
import type { Store } from "../store/store.ts";
import type { Gatekeeper } from "./gatekeeper.ts";
import type { Plans } from "./plans.ts";
import { PlanReviews } from "./reviews.ts";
import { queueOf } from "./rules.ts";

export function planHandlers(plans: Plans, gatekeeper: Gatekeeper, store: Store): Handlers<keyof typeof planRequests> {
  const reviews = new PlanReviews(store, plans);
  return {
    "plan/submit": (params, call) => plans.submit(params, call),
    "plan/wait": (params, call) => plans.wait(params, call),
    "plan/delivered": (params, call) => {
      plans.acknowledge(params, call);
      return {};
    },
    "plan/withdraw": ({ id }, call) => plans.change(id, { kind: "withdraw" }, call),
    "plan/list": (_, { peer }) => plans.list({ live: peer.surface !== undefined }),
    "plan/queue": async (_, { peer }) => queueOf(await plans.list({ live: peer.surface !== undefined })),
    "plan/review": ({ id, markdown }) => reviews.get(id, markdown),
    "plan/putAside": (params, call) => reviews.putAside(params, call),
    "plan/restore": (params, call) => reviews.restore(params, call),
    "plan/get": ({ id }) => plans.get(id),
    "plan/history": ({ id }) => plans.history(id),
    "plan/comment": (params, call) => plans.comment(params, call),
    "plan/uncomment": ({ id, commentId }, call) => plans.change(id, { kind: "uncomment", commentId }, call),
    "plan/decide": (params, call) => reviews.decide(params, call),
    "plan/release": async ({ id }, call) => ({ released: await gatekeeper.release(id, call) }),
    "plan/coverage": async (params) => (await plans.approvals.coverage(params)) ?? null,
    "gate/list": () => gatekeeper.held(),
  };
}
