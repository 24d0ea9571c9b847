import * as z from "zod";
import { waitForPlan } from "../../shared/client/waiting.ts";
import { loadConfig } from "../../shared/config/load.ts";
import { Failure } from "../../shared/errors.ts";
import { ensureSurface, openingCommand } from "../../shared/panes/panes.ts";
import { defineTool, type ToolCall } from "./tool.ts";

const Input = z.object({
  title: z.string().optional().describe("A short title"),
  markdown: z.string().optional().describe("The whole plan, in Markdown"),
  id: z.string().optional().describe("Instead of title and markdown: a pending plan to go on waiting for"),
});

function stillPending(id: string, next: string): string {
  return `Plan ${id} is pending: the user has not decided yet. Do not edit anything.\n${next}`;
}

async function awaitDecision(id: string, call: ToolCall, client = call.client): Promise<string> {
  const plan = await waitForPlan(client, id, call);
  if (plan.instruction === undefined) {
    return stillPending(id, `Call plan_review again with {"id": "${id}"} to go on waiting.`);
  }
  if (plan.ofAnotherSession) return plan.instruction;
  call.onDecision?.(plan);
  await client.request("plan/delivered", { id, revision: plan.revision, session: call.session });
  return plan.instruction;
}

async function run({ title, markdown, id }: z.infer<typeof Input>, call: ToolCall): Promise<string> {
  const { client, session } = call;
  if (markdown === undefined) {
    if (id !== undefined) return awaitDecision(id, call, call.planClient);
    throw new Failure("invalid", "give `title` and `markdown` to submit a plan, or `id` to go on waiting for one");
  }
  const config = await loadConfig();
  const { plan, resumed } = await client.request("plan/submit", { title, markdown, session });
  if (resumed || (await ensureSurface(client, config))) return awaitDecision(plan.id, call);
  return stillPending(
    plan.id,
    `No review is open. Tell the user to run \`${openingCommand(client.places.root)}\` in a terminal, or to open ` +
      `Lookover in their editor. Then call plan_review with {"id": "${plan.id}"} to wait for the decision.`,
  );
}

export const planReviewTool = defineTool({
  name: "plan_review",
  title: "Plan review",
  description:
    "Show your plan to the user and wait for their decision: approved, edited, rejected or closed. Call this instead " +
    "of asking for approval in prose, and edit files only after an approval. If the answer says that the plan is " +
    "still pending, call again with its id.",
  input: Input,
  readOnly: true,
  run,
});
