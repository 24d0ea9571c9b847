import { agentLabel, COVERAGE_LABELS, PLAN_STATE_LABELS, planSubject } from "../../shared/plan/labels.ts";
import type { PlanState, PlanSummary } from "../../shared/protocol/index.ts";
import type { App } from "../app.ts";
import { span } from "../draw/text.ts";
import type { Color } from "../draw/theme.ts";
import { planQueue } from "../plan/queue.ts";
import { PLAN_MARKS } from "../screen/file-marks.ts";
import { type Choice, Picker } from "./picker.ts";

const STATE_COLORS: Partial<Record<PlanState, Color>> = { pending: "agent", approved: "success", rejected: "danger" };

type CoverageList = keyof typeof COVERAGE_LABELS;

/** What needs a look comes first. */
const COVERAGE_LISTS: [CoverageList, keyof typeof PLAN_MARKS][] = [
  ["changedNotNamed", "unplanned"],
  ["unsure", "unsure"],
  ["namedNotChanged", "waiting"],
  ["namedAndChanged", "planned"],
];

export async function listPlans(app: App): Promise<void> {
  const choiceOf = (plan: PlanSummary): Choice => ({
    text: plan.title,
    also: `${plan.id} ${agentLabel(plan.agent)} ${PLAN_STATE_LABELS[plan.state]}`,
    before: [span(`${plan.id} `.padEnd(4), "faint")],
    after: [span(`${agentLabel(plan.agent)}${plan.revision > 1 ? ` · revision ${plan.revision}` : ""}`, "faint")],
    aside: [span(PLAN_STATE_LABELS[plan.state], STATE_COLORS[plan.state] ?? "muted")],
    pick: () => planQueue(app).show(plan.id),
  });
  app.open(
    new Picker(app, {
      title: "Plans",
      placeholder: "Type to narrow the list",
      empty: "No plan has been submitted on this branch. Ask your agent to call plan_review.",
      verb: "open",
      choices: (await app.client.request("plan/list", {})).reverse().map(choiceOf),
    }),
  );
}

export async function showCoverage(app: App): Promise<void> {
  const coverage = await app.client.request("plan/coverage", {});
  if (!coverage)
    return app.flash("No plan has been approved on this branch, so there is none to hold against the diff.");
  const open = async (path: string): Promise<void> => {
    // Its change may have been committed, and the person is the one who changes the scope.
    const isListed = app.review.snapshot?.files.some((file) => file.path === path);
    await app.goTo({ path });
    if (!isListed) app.flash(`This scope does not hold its change: ${app.keymap.press("since-plan")} shows it.`);
  };
  const choices = COVERAGE_LISTS.flatMap(([list, mark]) => {
    const { sign, color } = PLAN_MARKS[mark];
    const heading = [span(`${COVERAGE_LABELS[list]} (${coverage[list].length})`, { fg: color, bold: true })];
    return coverage[list].map(
      (path): Choice => ({
        text: path,
        isPath: true,
        heading,
        before: [span(`${sign} `, color)],
        pick: list === "namedNotChanged" ? undefined : () => open(path),
      }),
    );
  });
  const moved = `There were commits since the approval: ${app.keymap.press("since-plan")} in the review shows everything.`;
  app.open(
    new Picker(app, {
      title: `The plan against the diff · ${planSubject(coverage)}`,
      placeholder: "Type to narrow the list",
      empty: "The plan names no files, and nothing has changed since it was approved.",
      note: coverage.headMoved ? moved : undefined,
      verb: "open",
      choices,
    }),
  );
}
