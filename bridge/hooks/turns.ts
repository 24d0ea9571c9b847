// A hook's side of recording turns. Whatever fails here, the agent goes on.
import type { SessionRecord } from "../../shared/sessions/records.ts";
import { isUsed } from "../../shared/sessions/used-repositories.ts";

const MOST_PROMPT_CHARACTERS = 8000;

/** A session that moves to another worktree in mid-turn begins a turn there. */
export function beginsOrEndsTurn(before: SessionRecord | undefined, after: SessionRecord): boolean {
  const turnOf = (record: SessionRecord | undefined): string =>
    !record || record.state === "idle" ? "" : `${record.turns} ${record.root}`;
  return turnOf(before) !== turnOf(after);
}

export async function recordsTurns(root: string): Promise<boolean> {
  return isUsed(root) && (await (await import("../../shared/config/load.ts")).loadConfig()).recordTurns;
}

export function storedPrompt(prompt: string | undefined): string | undefined {
  if (prompt === undefined || prompt.length <= MOST_PROMPT_CHARACTERS) return prompt;
  return `${prompt.slice(0, MOST_PROMPT_CHARACTERS).toWellFormed()}… (cut at ${MOST_PROMPT_CHARACTERS} characters)`;
}
