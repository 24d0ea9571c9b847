/** Starts a turn. It stays in the agent's history, so it is short and fixed: the review comes as that turn's context. */
export const WAKE_PROMPT = "There is something new in the user's Lookover review. Deal with it.";
