import type { threadRequests } from "../../../shared/protocol/thread.ts";
import type { Handlers } from "../../rpc/handlers.ts";
import { forPeer, placedFor } from "./audience.ts";
import type { Threads } from "./threads.ts";

export function threadHandlers(threads: Threads): Handlers<keyof typeof threadRequests> {
  const { writes, drafts } = threads;
  return {
    "thread/list": async ({ live, ...filter }, { peer }) => {
      const { author } = peer;
      if (!live) await threads.refresh();
      const listed = forPeer(peer, await threads.list(filter));
      return author.kind === "agent" ? threads.listedTo(author.name, listed) : listed;
    },
    "thread/placements": async (params, { peer }) => placedFor(peer, await threads.placements(params)),
    "thread/add": (params, call) => writes.add(params, call),
    "thread/import": ({ comments }, call) => writes.import(comments, call),
    "thread/reply": (params, call) => writes.reply(params, call),
    "thread/edit": (params, call) => writes.edit(params, call),
    "thread/deliver": (params, call) => writes.deliver(params, call),
    "thread/resolve": (params, call) => writes.resolve(params, call),
    "thread/markRead": ({ ids }) => {
      threads.markRead(ids);
      return {};
    },
    "thread/delete": ({ id }, call) => {
      writes.delete(id, call);
      return {};
    },
    "thread/clear": (params, call) => writes.clear(params, call),
    "thread/undo": ({ scope }, call) => writes.undo(scope, call),
    "text/follow": (params) => threads.follow(params),
    "draft/open": ({ place }, call) => writes.openDraft(place, call),
    "draft/save": ({ id, text }) => {
      drafts.save(id, text);
      return {};
    },
    "draft/list": () => threads.listDrafts(),
    "draft/discard": ({ id }) => {
      drafts.discard(id);
      return {};
    },
  };
}
