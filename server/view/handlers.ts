import type { viewRequests } from "../../shared/protocol/view.ts";
import type { Diffs } from "../review/diff/diffs.ts";
import type { Threads } from "../review/threads/threads.ts";
import type { Handlers } from "../rpc/handlers.ts";
import { openView } from "./opening.ts";
import type { Views } from "./views.ts";

export function viewHandlers(views: Views, diffs: Diffs, threads: Threads): Handlers<keyof typeof viewRequests> {
  return {
    "view/open": (request, { peer }) => openView(diffs, threads, views, request, peer),
    "view/select": (chosen, { peer }) => {
      views.select(chosen, peer);
      return {};
    },
    "view/selection": async ({ live }) => (await views.selection({ live })) ?? null,
    "view/typing": ({ typing }, { peer }) => {
      Object.assign(peer, { typing, usedAt: Date.now() });
      return {};
    },
    "view/navigate": (target) => views.navigate(target),
    "view/surfaces": () => views.surfaces().flatMap(({ surface }) => (surface ? [{ kind: surface }] : [])),
    "view/raise": () => {
      const [peer] = views.surfaces();
      peer?.send("view/raised", {});
      return peer?.surface ? { kind: peer.surface } : null;
    },
  };
}
