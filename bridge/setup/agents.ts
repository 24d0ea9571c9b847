import { claude } from "./agents/claude.ts";
import { codex } from "./agents/codex.ts";
import { gemini } from "./agents/gemini.ts";
import { opencode } from "./agents/opencode.ts";
import { agentTarget } from "./agents/target.ts";
import type { SetupTarget } from "./target.ts";

export const AGENT_TARGETS: SetupTarget[] = [claude, opencode, codex, gemini].map(agentTarget);
