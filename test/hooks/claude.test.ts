import { expect, test } from "bun:test";
import { PLAN, REVISED } from "../agents/person.ts";
import {
  begin,
  expectApproval,
  expectRejection,
  expectWriting,
  sharedScenarios,
  submit,
  twoAgents,
} from "../agents/scenarios.ts";
import { EXIT_PLAN_MODE, playedClaude, writePlan } from "./played-claude.ts";

sharedScenarios(playedClaude);

test("of two copies in one worktree one gets a comment, both get a review for all, and one's plan holds only it", () =>
  twoAgents(playedClaude, playedClaude));

test("plan mode goes through the review, and ends with the edit and the comment", async () => {
  const person = await begin(playedClaude);
  const { repo } = person;
  repo.configure('[agents.claude]\nplanExitAgent = "acceptEdits"\n');
  await person.opensReview();
  const run = playedClaude.start(repo, { planMode: true });
  expect(await run.does(submit(PLAN))).toContain("call ExitPlanMode");
  expect(await person.plans()).toEqual([]);

  await run.does(writePlan(repo, PLAN));
  await expectRejection(person, run, EXIT_PLAN_MODE);

  await run.does(writePlan(repo, REVISED));
  await expectApproval(person, run, EXIT_PLAN_MODE);
  expect(await run.request()).toMatch(/Left plan mode for acceptEdits\. The plan file says: .*\n\n.*bounded Queue/);
  expect(run.output).not.toContain("own prompt");
  await run.finishes();
});

test("with no surface, an approval in the agent's own prompt is recorded and lets it edit", async () => {
  const person = await begin(playedClaude);
  const run = playedClaude.start(person.repo, { planMode: true });
  await run.does(writePlan(person.repo, PLAN));
  await run.does(EXIT_PLAN_MODE);
  await expectWriting(person, run);
  expect(await person.plans()).toMatchObject([{ state: "approved", decidedIn: "Claude Code's own prompt" }]);
  await run.finishes();
  expect(run.output).toContain("No Lookover review is open.");
});
