// Claude Code and Codex share these output shapes.
import type { News } from "./hook.ts";

export interface HookOutput {
  systemMessage?: string;
  decision?: "block";
  reason?: string;
  hookSpecificOutput?: { hookEventName: string } & Record<string, unknown>;
}

export const notice = (text: string | undefined): HookOutput | undefined =>
  text === undefined ? undefined : { systemMessage: text };

export function asContext(hookEventName: string, { text, fault }: News): HookOutput | undefined {
  return text === undefined ? notice(fault) : { hookSpecificOutput: { hookEventName, additionalContext: text } };
}

/** Keeps an agent that is about to stop going. Gemini CLI reads this one too. */
export function asBlock({ text, fault }: News): HookOutput | undefined {
  return text === undefined ? notice(fault) : { decision: "block", reason: text };
}

export function asDenial(reason: string | undefined): HookOutput | undefined {
  if (reason === undefined) return undefined;
  return {
    hookSpecificOutput: { hookEventName: "PreToolUse", permissionDecision: "deny", permissionDecisionReason: reason },
  };
}
