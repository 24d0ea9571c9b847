// Joins the agents' folders to the code that they share. A hook runs at every step of an agent, so `setup` loads lazily.
import { AGENT_NAMES } from "../shared/agents.ts";
import { AGENTS, agentNamed } from "./agents/main.ts";
import { answerEvent, runWaiter } from "./hooks/main.ts";
import type { SetupTarget } from "./setup/target.ts";

export { shellAgent, shellSession } from "./caller.ts";
export type { Finding, SetupTarget } from "./setup/target.ts";

/** `lookover hook AGENT [PID]`, or `AGENT-wake` for its waiter. Returns the exit code. */
export async function runHook([name = "", pid]: string[]): Promise<number> {
  const agentPid = Number(pid) || process.ppid;
  const agent = agentNamed(name);
  if (agent) return answerEvent(agent.name, (await agent.adapter()).answer, agentPid);
  const sleeper = AGENTS.find((each) => `${each.name}-wake` === name);
  if (sleeper?.waiter) return runWaiter(sleeper.name, (await sleeper.waiter()).wait, agentPid);
  process.stderr.write(`lookover: hook takes one of ${AGENT_NAMES.join(", ")}\n`);
  return 2;
}

export async function setupTargets(): Promise<SetupTarget[]> {
  const { agentTarget } = await import("./setup/agents/target.ts");
  const { EDITOR_TARGETS } = await import("./setup/editors.ts");
  const agents = await Promise.all(AGENTS.map(async (agent) => agentTarget((await agent.setup()).setup)));
  return [...agents, ...EDITOR_TARGETS];
}
