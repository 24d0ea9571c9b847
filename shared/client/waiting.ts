import type { Plan, Result, SessionRef } from "../protocol/index.ts";
import type { Client } from "./client.ts";

/** A wait is a series of long polls. A server restart repeats the current one, so each is kept short. */
const POLL_MS = 5000;

export interface Waiting {
  /** The session that waits. It becomes the plan's owner if the one that submitted it has ended. */
  session?: SessionRef;
  /** Left out: for as long as it takes. */
  waitMs?: number;
  signal?: AbortSignal;
  /** Called after each poll that brought nothing. */
  onRound?: () => void;
}

async function longPoll<T>(
  poll: (timeoutMs: number) => Promise<T>,
  done: (value: T) => boolean,
  waiting: Waiting,
): Promise<T> {
  const deadline = Date.now() + (waiting.waitMs ?? Number.POSITIVE_INFINITY);
  for (;;) {
    const value = await poll(Math.round(Math.max(0, Math.min(POLL_MS, deadline - Date.now()))));
    waiting.signal?.throwIfAborted();
    if (done(value) || Date.now() >= deadline) return value;
    waiting.onRound?.();
  }
}

/** The plan once it is decided, or still pending when the time is up. */
export function waitForPlan(client: Client, id: string, waiting: Waiting = {}): Promise<Plan> {
  const { session, signal } = waiting;
  const poll = (timeoutMs: number): Promise<Plan> => client.request("plan/wait", { id, timeoutMs, session }, signal);
  return longPoll(poll, (plan) => plan.state !== "pending", waiting);
}

/** The review that the person sent, or nothing when the time is up. */
export function waitForVerdict(client: Client, waiting: Waiting): Promise<Result<"verdict/wait">> {
  const { session, signal } = waiting;
  const poll = (timeoutMs: number): Promise<Result<"verdict/wait">> =>
    client.request("verdict/wait", { session, timeoutMs }, signal);
  return longPoll(poll, (sent) => sent !== null, waiting);
}
