import {
  agentLabel,
  COVERAGE_LABELS,
  decisionLabel,
  PLAN_STATE_LABELS,
  planSubject,
  severalPlans,
} from "../../shared/plan/labels.ts";
import type { PlanState, PlanSummary } from "../../shared/protocol/index.ts";
import { PLAN_MARKS } from "../diff/rows/file-marks.ts";
import type { Needs } from "../diff/view/context.ts";
import { span } from "../draw/text.ts";
import type { Color } from "../draw/theme.ts";
import type { PlanQueue } from "../plan/queue.ts";
import { type Choice, Picker } from "../widgets/picker.ts";
import type { DialogHost } from "../widgets/ui.ts";

type Host = DialogHost & Needs<"client" | "review" | "viewer" | "flash"> & { plans: PlanQueue };

const STATE_COLORS: Partial<Record<PlanState, Color>> = { pending: "agent", approved: "success", rejected: "danger" };

type CoverageList = keyof typeof COVERAGE_LABELS;

/** What needs a look comes first. */
const COVERAGE_LISTS: [CoverageList, keyof typeof PLAN_MARKS][] = [
  ["changedNotNamed", "unplanned"],
  ["unsure", "unsure"],
  ["namedNotChanged", "waiting"],
  ["namedAndChanged", "planned"],
];

export async function listPlans(host: Host): Promise<void> {
  const choiceOf = (plan: PlanSummary): Choice => ({
    text: plan.title,
    also: `${plan.id} ${agentLabel(plan.agent)} ${PLAN_STATE_LABELS[plan.state]}`,
    before: [span(`${plan.id} `.padEnd(4), "faint")],
    after: [span(`${agentLabel(plan.agent)}${plan.revision > 1 ? ` · revision ${plan.revision}` : ""}`, "faint")],
    aside: [span(decisionLabel({ ...plan, decidedIn: undefined }), STATE_COLORS[plan.state] ?? "muted")],
    pick: () => host.plans.show(plan.id),
  });
  host.open(
    new Picker(host, {
      title: "Plans",
      placeholder: "Type to narrow the list",
      empty: "No plan has been submitted on this branch. Ask your agent to call plan_review.",
      verb: "open",
      choices: (await host.client.request("plan/list", {})).reverse().map(choiceOf),
    }),
  );
}

export async function showCoverage(host: Host): Promise<void> {
  const coverage = await host.client.request("plan/coverage", {});
  if (!coverage)
    return host.flash("No plan has been approved on this branch, so there is none to hold against the diff.");
  const several = severalPlans(coverage);
  const sincePlan = `${host.keymap.press("since-plan")} in the review shows what changed since ${several ? coverage.planId : "the approval"}`;
  const open = async (path: string): Promise<void> => {
    // Its change may have been committed, and the person is the one who changes the scope.
    const isListed = host.review.snapshot?.files.some((file) => file.path === path);
    await host.viewer.goTo({ path });
    if (!isListed) host.flash(`This scope does not hold its change: ${sincePlan}.`);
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
  host.open(
    new Picker(host, {
      title: several
        ? `The plans against the diff · ${several}`
        : `The plan against the diff · ${planSubject(coverage)}`,
      placeholder: "Type to narrow the list",
      empty: "No files are planned, and nothing has changed since the approval.",
      note: coverage.headMoved ? `HEAD has moved: ${sincePlan}.` : undefined,
      verb: "open",
      choices,
    }),
  );
}
