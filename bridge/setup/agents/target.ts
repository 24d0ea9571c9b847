import { accessSync, constants, existsSync } from "node:fs";
import type { AgentName } from "../../../shared/agents.ts";
import { launcherPath } from "../../../shared/install.ts";
import { agentLabel } from "../../../shared/plan/labels.ts";
import { applyEdits, inspectEdits } from "../files/apply.ts";
import type { FileEdit } from "../files/edit.ts";
import type { Finding, Inspection, SetupOptions, SetupTarget } from "../target.ts";

/** The worktree, with `--project`. Undefined: the user's own settings. */
export type Project = string | undefined;

/** One agent's settings. */
export interface AgentSetup {
  /** Also the name of its program. */
  name: AgentName;
  home(): string;
  /** Without `trust` they add no permission, and leave those that are there. */
  edits(project: Project, trust: boolean): FileEdit[];
  /** What the person still has to do or know. */
  advice(project: Project, trust: boolean): string[];
  /** What in the agent's own settings keeps ours from working. */
  obstacles(project: Project): Finding[];
  /** When the hooks that are set up cannot wake it, though today's could. Left out: its waking needs no hook. */
  missingWaking?(project: Project): string | undefined;
}

const setupCommand = ({ name }: AgentSetup, project: Project): string =>
  `lookover setup ${name}${project ? " --project" : ""}`;

function apply(agent: AgentSetup, options: SetupOptions): string[] {
  const { projectRoot, trust, remove, dryRun } = options;
  const changes = applyEdits(agent.edits(projectRoot, trust || remove), options);
  if (remove || dryRun) return changes;
  const sharing = projectRoot ? ["These files hold this machine's paths: keep them out of commits."] : [];
  const obstacles = agent.obstacles(projectRoot).map(({ text, fix }) => `To do: ${fix} (${text}).`);
  const restart = `Restart ${agentLabel(agent.name)} if it is running.`;
  return [...changes, ...sharing, ...agent.advice(projectRoot, trust), ...obstacles, restart];
}

function launcherFaults(): Finding[] {
  try {
    accessSync(launcherPath(), constants.X_OK);
    return [];
  } catch {
    return [{ ok: false, text: `${launcherPath()} cannot be run`, fix: "install Lookover again" }];
  }
}

function wakingFaults(agent: AgentSetup, project: Project): Finding[] {
  const text = agent.missingWaking?.(project);
  return text === undefined ? [] : [{ ok: false, text, fix: `run \`${setupCommand(agent, project)}\` to add waking` }];
}

function inspect(agent: AgentSetup, root: Project): Inspection {
  // In a worktree at the home folder, the project's settings are the user's.
  const projects = root === undefined || agent.home().startsWith(`${root}/.`) ? [undefined] : [undefined, root];
  const setUp = projects
    .map((project) => ({ project, ...inspectEdits(agent.edits(project, false), setupCommand(agent, project)) }))
    .filter(({ installed }) => installed);
  const findings = setUp.flatMap(({ project, faults }) =>
    faults.length > 0 ? [...wakingFaults(agent, project), ...faults] : agent.obstacles(project),
  );
  if (setUp.length > 1) {
    const fix = `run \`${setupCommand(agent, root)} --remove\``;
    findings.push({ ok: false, text: "set up both for you and for this project, so hooks may run twice", fix });
  }
  const installed = setUp.length > 0;
  const present = installed || Bun.which(agent.name) !== null || existsSync(agent.home());
  return { present, installed, findings: installed ? [...launcherFaults(), ...findings] : [] };
}

export function agentTarget(agent: AgentSetup): SetupTarget {
  return {
    name: agent.name,
    title: agentLabel(agent.name),
    apply: async (options) => apply(agent, options),
    inspect: async (root) => inspect(agent, root),
  };
}
