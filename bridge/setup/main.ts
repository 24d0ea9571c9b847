import { AGENT_TARGETS } from "./agents.ts";
import { EDITOR_TARGETS } from "./editors.ts";
import type { SetupTarget } from "./target.ts";

export type { Finding, Inspection } from "./target.ts";

export const SETUP_TARGETS: SetupTarget[] = [...AGENT_TARGETS, ...EDITOR_TARGETS];
