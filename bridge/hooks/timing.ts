// `setup` gives each hook and tool a time-out a little longer than Lookover's own, so that Lookover answers first:
// agents let an action through when its hook times out.

export const ANSWER_PATIENCE_SECONDS = 40;
/** For an answer that the agent can go on without. */
export const NEWS_PATIENCE_SECONDS = 15;
/** For the copy of the working tree at a turn's start or stop. */
export const TURN_PATIENCE_SECONDS = 5;
export const HOOK_TIMEOUT_SECONDS = 120;

/** Four days. In milliseconds it still fits the 32 bits of an agent's timer. */
export const WAIT_TIMEOUT_SECONDS = 345_600;
export const WAIT_SECONDS = WAIT_TIMEOUT_SECONDS - 600;
