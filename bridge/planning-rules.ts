/** How an agent should plan. The MCP server's instructions and the agents' adapters all give this text. */
export const PLANNING_RULES = `The user reviews plans in Lookover.
- To get a plan approved, call the plan_review tool with a short title and the whole plan in Markdown. Do not ask "is this plan okay?" in prose.
- Once you have submitted a plan, edit files only after it is approved. While it is pending, go on waiting: call plan_review with its id. If that call is moved to the background, end your turn and do not call again: the decision will reach you.
- The user's edits, comments and reasons override your draft. After a rejection, revise or explain before you show another plan. If the review is closed with no decision, ask what needs to change.
- Keep a plan brief but ready to carry out: a "# Plan: ..." heading, then "## Context" (facts and constraints), "## Changes" (numbered steps that name each file) and "## Verification" (commands and checks).
- Add a small Mermaid diagram only where order matters. The plan must read well without it.`;
