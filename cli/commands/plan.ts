import type { Command } from "commander";
import type { Client } from "../../shared/client/client.ts";
import { waitForPlan } from "../../shared/client/waiting.ts";
import { loadConfig } from "../../shared/config/load.ts";
import { Failure } from "../../shared/errors.ts";
import { LIMITS } from "../../shared/limits.ts";
import { ensureSurface, openingCommand } from "../../shared/panes/panes.ts";
import { requireRoot } from "../../shared/places.ts";
import type { PlanOutcome } from "../../shared/protocol/index.ts";
import { planRootOf } from "../../shared/sessions/gate-files.ts";
import { plural } from "../../shared/text/lines.ts";
import { connect, shellAgent, shellSession } from "../connection.ts";
import { coverageLines, draftLines, historyLines, planLine, planLines, remarkLines } from "../format/plans.ts";
import { readText, requireTerminal } from "../input.ts";
import { lineRange, ordinal, withJson } from "../options.ts";
import { EXIT, type JsonOption, print, report, tell } from "../output.ts";

interface DecisionOptions extends JsonOption {
  comment?: string[];
  file?: string;
  reason?: string;
  revision?: number;
}

const readPlan = (file: string): Promise<string> => readText(file, LIMITS.planBytes, "a plan");

async function awaitDecision(client: Client, id: string, options: JsonOption): Promise<void> {
  const session = shellSession();
  const plan = await waitForPlan(client, id, { session });
  process.exitCode = plan.state === "approved" && !plan.ofAnotherSession ? EXIT.ok : EXIT.notApproved;
  await report(options, plan, () => plan.instruction ?? planLine(plan));
  // The person may watch an agent's plan from a shell of their own, and that tells the agent nothing.
  if (plan.agent === undefined || plan.agent === shellAgent()) {
    await client.request("plan/delivered", { id, revision: plan.revision, session });
  }
}

/** An agent that moved to another worktree while its plan was under review still waits for it where it began. */
async function wait(id: string, options: JsonOption): Promise<void> {
  const { agent, id: sessionId } = shellSession() ?? {};
  const here = requireRoot(".");
  const root = agent && sessionId ? planRootOf({ agent, id: sessionId }, here) : here;
  await awaitDecision(await connect(agent, root), id, options);
}

async function submit(
  file: string,
  options: JsonOption & { title?: string; revises?: string; wait: boolean },
): Promise<void> {
  const client = await connect();
  const { plan } = await client.request("plan/submit", {
    title: options.title,
    revises: options.revises,
    markdown: await readPlan(file),
    session: shellSession(),
    // A shell command cannot end its agent's plan mode.
    switchable: shellAgent() === undefined,
  });
  const unseen = plan.state === "pending" && !(await ensureSurface(client, await loadConfig()));
  if (unseen && !options.json)
    tell(`no review is open; run \`${openingCommand(client.places.root)}\` to decide plan ${plan.id}`);
  await (options.wait ? awaitDecision(client, plan.id, options) : report(options, plan, () => planLine(plan)));
}

async function list(options: JsonOption): Promise<void> {
  const client = await connect();
  const summaries = await client.request("plan/list", {});
  const plans = await Promise.all(summaries.map(({ id }) => client.request("plan/get", { id })));
  await report(options, plans, () => (plans.length ? plans.map(planLine) : "No plans"));
}

async function show(id: string, options: JsonOption): Promise<void> {
  const plan = await (await connect()).request("plan/get", { id });
  await report(options, plan, () => planLines(plan));
}

async function drafts(id: string, options: JsonOption): Promise<void> {
  const review = await (await connect()).request("plan/review", { id });
  const { edit, comment, reason, unsent } = review;
  await report(options, { edit, comment, reason, unsent }, () => draftLines(review));
}

async function history(id: string, options: JsonOption): Promise<void> {
  const revisions = await (await connect()).request("plan/history", { id });
  await report(options, revisions, () => historyLines(revisions));
}

async function diff(id: string): Promise<void> {
  const revisions = await (await connect()).request("plan/history", { id });
  const { baselineOf } = await import("../../shared/plan/revisions.ts");
  const [before, after] = [baselineOf(revisions, revisions.length), revisions.at(-1)];
  if (!before || !after)
    throw new Failure("not-found", `plan ${id} has only one revision; \`lookover plan show ${id}\` prints it`);
  const { createTwoFilesPatch } = await import("@pierre/patches");
  const names = [before.label, `revision ${after.revision}`] as const;
  const options = { context: 3, headerOptions: { includeFileHeaders: true } };
  await print(createTwoFilesPatch(...names, before.text, after.markdown, undefined, undefined, options));
}

async function coverage(options: JsonOption): Promise<void> {
  const held = await (await connect()).request("plan/coverage", {});
  await report(options, held, () => (held ? coverageLines(held) : "No plan has been approved on this branch"));
}

async function comment(
  id: string,
  body: string,
  options: JsonOption & { line?: ReturnType<typeof lineRange> },
): Promise<void> {
  const client = await connect();
  const { revision } = await client.request("plan/get", { id });
  const plan = await client.request("plan/comment", { id, revision, body, ...options.line });
  await report(options, plan, () => `Added; plan ${id} has ${plural(plan.comments.length, "comment")}`);
}

async function decide(outcome: PlanOutcome, id: string, options: DecisionOptions): Promise<void> {
  requireTerminal("deciding a plan");
  const client = await connect();
  const revision = options.revision ?? (await client.request("plan/get", { id })).revision;
  const markdown = options.file === undefined ? undefined : await readPlan(options.file);
  const { reason, comment: comments } = options;
  const plan = await client.request("plan/decide", {
    id,
    revision,
    outcome,
    markdown,
    reason,
    comments,
    withDrafts: true,
  });
  await report(options, plan, () => [
    planLine(plan),
    ...remarkLines(plan),
    ...(outcome === "approved" && plan.afterApproval ? [plan.afterApproval] : []),
  ]);
}

async function release(id: string | undefined, options: JsonOption): Promise<void> {
  requireTerminal("releasing the gate");
  const result = await (await connect()).request("plan/release", { id });
  await report(options, result, () =>
    result.released ? `Released ${plural(result.released, "agent session")}` : "No agent is held",
  );
}

export function addPlanCommands(program: Command): void {
  const plan = program.command("plan").description("submit, read and decide plans");
  const command = (usage: string, description: string): Command =>
    withJson(plan.command(usage)).description(description);
  const decision = (name: string, outcome: PlanOutcome, description: string): Command =>
    command(`${name} <id>`, `${description} (needs a terminal)`)
      .option("--comment <text>", "add a comment; may be repeated", (text, earlier: string[] = []) => [
        ...earlier,
        text,
      ])
      .option("--revision <n>", "refuse unless this is still the latest revision", ordinal)
      .action((id: string, options: DecisionOptions) => decide(outcome, id, options));

  command("submit <file>", "submit a Markdown plan and wait for the decision; FILE - reads stdin")
    .option("--title <title>", "the title (default: the first heading)")
    .option("--revises <id>", "submit it as a revision of this plan (default: a refused plan with the same title)")
    .option("--no-wait", "return at once")
    .action(submit);
  command("list", "list plans").action(list);
  command("show <id>", "print a plan").action(show);
  command("wait <id>", "wait for the decision").action(wait);
  command("history <id>", "list a plan's revisions, with their comments").action(history);
  command("drafts <id>", "print what you typed about a plan and did not send").action(drafts);
  plan.command("diff <id>").description("show what the latest revision changed").action(diff);
  command("coverage", "hold the approved plan against what changed since").action(coverage);
  command("comment <id> <body>", "comment on a pending plan")
    .option("--line <range>", "LINE or LINE-END of its Markdown", lineRange)
    .action(comment);
  decision("approve", "approved", "approve a plan").option("--file <edited>", "approve this edit of it");
  decision("edit", "edited", "send an edit or your comments back, unapproved").option(
    "--file <edited>",
    "the edited plan",
  );
  decision("reject", "rejected", "reject a plan").option("--reason <reason>", "why");
  decision("close", "closed", "close a plan without a decision");
  command("release [id]", "let agents edit without an approval (needs a terminal)").action(release);
}
