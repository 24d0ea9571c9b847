// The user's configuration as plans and the gate need it. A broken file never opens the gate or stops a decision.
import { readFileSync } from "node:fs";
import * as z from "zod";
import { traitsOf } from "../../shared/agents.ts";
import { type Config, DEFAULT_CONFIG, loadConfig } from "../../shared/config/load.ts";
import { messageOf } from "../../shared/errors.ts";
import { configFile } from "../../shared/places.ts";
import { agentLabel } from "../../shared/plan/labels.ts";
import type { Store } from "../store/store.ts";

const LAST_REQUIRE_PLAN = "requirePlan";
const Flag = z.boolean();

export interface PlanRequirement {
  required: boolean;
  /** Why the configuration could not be read. */
  problem?: string;
}

/** `mode` is the permission mode that the session had before it began to plan: going back to that loosens nothing. */
export async function exitAgentFor(agent: string | null | undefined, mode = "default"): Promise<string> {
  const { agents, planExitAgent }: Config = await loadConfig().catch(() => DEFAULT_CONFIG);
  if (!agent) return planExitAgent;
  const isDefault = planExitAgent === DEFAULT_CONFIG.planExitAgent;
  return agents[agent]?.planExitAgent ?? (isDefault && traitsOf(agent)?.hasModes ? mode : planExitAgent);
}

export const switchableByDefault = (agent: string | undefined): boolean =>
  agent === undefined || (traitsOf(agent)?.switchable ?? false);

/** What the person must do after approving, where nothing switches the agent for them. */
export function afterApproval(agent: string | null): string {
  const own = traitsOf(agent)?.afterApproval;
  if (own) return own;
  return `If ${agent ? agentLabel(agent) : "the agent"} is in a plan or read-only mode, take it out of that mode yourself.`;
}

function mayAskForPlans(): boolean {
  try {
    return /^[^#\n]*require.?plan(?!\s*=\s*false)/im.test(readFileSync(configFile(), "utf8"));
  } catch {
    return true;
  }
}

export async function planRequirement(store: Store): Promise<PlanRequirement> {
  const last = store.fact(LAST_REQUIRE_PLAN, Flag) ?? false;
  let required: boolean;
  try {
    required = (await loadConfig()).requirePlan;
  } catch (error) {
    return { required: last || mayAskForPlans(), problem: messageOf(error) };
  }
  if (required !== last) store.setFact(LAST_REQUIRE_PLAN, required);
  return { required };
}
