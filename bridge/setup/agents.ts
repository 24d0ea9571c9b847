import type { SetupTarget } from "./target.ts";

export const AGENT_TARGETS: SetupTarget[] = [];
