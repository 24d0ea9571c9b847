import type { Method, Result, ValidParams } from "../../shared/protocol/index.ts";
import type { Peer } from "./peers.ts";

/** Who asks, and how a write or a wait finds its way back. */
export interface Call {
  peer: Peer;
  /** Made by the client, and the same on a retry. Pass it to `Store.writeOnce`. */
  writeId?: string;
  /** Aborts when the client cancels or leaves. */
  signal: AbortSignal;
}

export type Handler<M extends Method> = (params: ValidParams<M>, call: Call) => Result<M> | Promise<Result<M>>;

/** A handler for each of some declared requests: `Handlers<keyof typeof planRequests>`. */
export type Handlers<Methods extends Method = Method> = { [M in Methods]: Handler<M> };
