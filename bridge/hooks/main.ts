// A hook runs at every step of an agent, so each path here imports only what it needs.
import { readFileSync } from "node:fs";
import { Failure } from "../../shared/errors.ts";
import type { Adapter } from "./adapter.ts";
import { Hook } from "./hook.ts";

const ADAPTERS = new Map<string, () => Promise<{ answer: Adapter }>>([
  ["claude", () => import("./claude.ts")],
  ["codex", () => import("./codex.ts")],
  ["gemini", () => import("./gemini.ts")],
  ["opencode", () => import("./opencode.ts")],
]);

function readPayload(): unknown {
  try {
    return JSON.parse(readFileSync(0, "utf8"));
  } catch {
    throw new Failure("invalid", "a hook reads one JSON event from stdin; `lookover setup` has the agent send it");
  }
}

/**
 * `lookover hook AGENT [PID]`: answers one hook event, from stdin to stdout, and returns the exit code. PID is the
 * agent's process, where a shell stands between it and us.
 */
export async function runHook([agent = "", pid]: string[]): Promise<number> {
  const load = ADAPTERS.get(agent);
  if (!load) {
    process.stderr.write("lookover: hook takes claude, codex or gemini\n");
    return 2;
  }
  const hook = new Hook(agent, Number(pid) || process.ppid);
  const output = await (await load()).answer(readPayload(), hook);
  if (output === undefined) return 0;
  hook.exitIfAbandoned();
  await Bun.write(Bun.stdout, `${JSON.stringify(output)}\n`);
  await hook.acknowledge();
  return 0;
}
