import type { Places } from "../shared/places.ts";
import type { Peers } from "./rpc/peers.ts";
import type { Store } from "./store/store.ts";
import type { Worktree } from "./worktree/worktree.ts";

/** What every part of the server is built on. */
export interface Core {
  places: Places;
  store: Store;
  peers: Peers;
  worktree: Worktree;
}
