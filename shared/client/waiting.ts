import type { Plan, Result, SessionRef } from "../protocol/index.ts";
import type { Client } from "./client.ts";

/** Short enough that a server restart, which begins the round again, cannot stretch a wait by much. */
const ROUND_MS = 5000;

export interface Waiting {
  /** Who waits. It takes up a plan whose own session has ended. */
  session?: SessionRef;
  /** Left out: for as long as it takes. */
  waitMs?: number;
  signal?: AbortSignal;
  /** Called after each round that brought nothing. */
  onRound?: () => void;
}

async function inRounds<T>(
  round: (timeoutMs: number) => Promise<T>,
  done: (value: T) => boolean,
  waiting: Waiting,
): Promise<T> {
  const deadline = Date.now() + (waiting.waitMs ?? Number.POSITIVE_INFINITY);
  for (;;) {
    const value = await round(Math.round(Math.max(0, Math.min(ROUND_MS, deadline - Date.now()))));
    waiting.signal?.throwIfAborted();
    if (done(value) || Date.now() >= deadline) return value;
    waiting.onRound?.();
  }
}

/** The plan once it is decided, or still pending when the time is up. */
export function waitForPlan(client: Client, id: string, waiting: Waiting = {}): Promise<Plan> {
  const { session, signal } = waiting;
  const round = (timeoutMs: number): Promise<Plan> => client.request("plan/wait", { id, timeoutMs, session }, signal);
  return inRounds(round, (plan) => plan.state !== "pending", waiting);
}

/** The review that the person sent, or nothing when the time is up. */
export function waitForVerdict(client: Client, waiting: Waiting): Promise<Result<"verdict/wait">> {
  const { session, signal } = waiting;
  const round = (timeoutMs: number): Promise<Result<"verdict/wait">> =>
    client.request("verdict/wait", { session, timeoutMs }, signal);
  return inRounds(round, (sent) => sent !== null, waiting);
}
