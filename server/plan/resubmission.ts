import { Failure } from "../../shared/errors.ts";
import { isDecided } from "./machine.ts";
import { sameMarkdown } from "./markdown.ts";
import type { PlanRecords } from "./records.ts";

/**
 * The number of the plan that a submission with no session revises: the one it names, or else the latest with its
 * title, if that was refused. A pending plan is revised only by name, as another command may wait for its decision.
 */
export function revisedFromCommandLine(
  records: PlanRecords,
  { title, markdown }: { title: string; markdown: string },
  named: string | undefined,
): number | undefined {
  if (named !== undefined) {
    const { number, session } = records.headById(named);
    if (session === null) return number;
    throw new Failure("conflict", `plan ${named} is an agent's, and only that agent revises it; submit a new plan`);
  }
  const head = records.titledWithoutSession(title);
  if (!head || !isDecided(head.state) || head.state === "approved") return undefined;
  return sameMarkdown(records.revisions(head.number).at(-1)?.markdown ?? "", markdown) ? undefined : head.number;
}
