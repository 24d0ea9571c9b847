// A hook runs at every step of an agent, so each path here imports only what it needs.
import { readFileSync } from "node:fs";
import { Failure } from "../../shared/errors.ts";
import type { Adapter, Waiter } from "./adapter.ts";
import { Hook } from "./hook.ts";

function readPayload(): unknown {
  try {
    return JSON.parse(readFileSync(0, "utf8"));
  } catch {
    throw new Failure("invalid", "a hook reads one JSON event from stdin; `lookover setup` has the agent send it");
  }
}

export async function runWaiter(agent: string, wait: Waiter, pid: number): Promise<number> {
  const hook = new Hook(agent, pid);
  const code = await wait(readPayload(), hook);
  await hook.turnRecorded;
  return code;
}

/** Answers one hook event, from stdin to stdout, and returns the exit code. `pid` is the agent's process. */
export async function answerEvent(agent: string, answer: Adapter, pid: number): Promise<number> {
  const hook = new Hook(agent, pid);
  const output = await answer(readPayload(), hook);
  await hook.turnRecorded;
  if (output === undefined) return 0;
  hook.exitIfAbandoned();
  await Bun.write(Bun.stdout, `${JSON.stringify(output)}\n`);
  await hook.acknowledge();
  return 0;
}
