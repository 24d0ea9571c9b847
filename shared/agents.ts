// The table of agents. A line holds what the server and the surfaces must know from an agent's name alone, and
// everything else about it is in bridge/agents/NAME.

export interface AgentTraits {
  label: string;
  /** It has permission modes instead of agents, and `default` is the one that still asks before an edit. */
  hasModes: boolean;
  /** Its adapter ends plan mode on an approval, unless a submission says otherwise. */
  switchable: boolean;
  /** It has no plan mode, so an approval only opens the gate. */
  lacksPlanMode?: boolean;
  /** What the person does after approving where nothing ended plan mode, if the agent has its own way. */
  afterApproval?: string;
}

const AGENTS = {
  claude: { label: "Claude Code", hasModes: true, switchable: true },
  codex: {
    label: "Codex",
    hasModes: false,
    switchable: false,
    afterApproval: 'If Codex is in Plan mode, answer yes when it asks "Implement this plan?".',
  },
  gemini: {
    label: "Gemini CLI",
    hasModes: true,
    switchable: false,
    afterApproval: "If Gemini CLI is in plan mode, confirm there when it asks to leave it.",
  },
  opencode: { label: "OpenCode", hasModes: false, switchable: true },
  pi: { label: "Pi", hasModes: false, switchable: true, lacksPlanMode: true },
} satisfies Record<string, AgentTraits>;

export type AgentName = keyof typeof AGENTS;
export const AGENT_NAMES = Object.keys(AGENTS) as AgentName[];

/** Undefined for an agent that has no adapter, such as any other MCP client. */
export const traitsOf = (agent: string | null | undefined): AgentTraits | undefined =>
  agent && Object.hasOwn(AGENTS, agent) ? AGENTS[agent as AgentName] : undefined;
