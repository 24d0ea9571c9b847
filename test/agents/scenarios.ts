// What must hold in every agent. The real CLIs run these here, and test/hooks runs them on Claude Code's payloads.
import { expect, test } from "bun:test";
import { PLANNING_RULES } from "../../bridge/planning-rules.ts";
import type { Action, Agent, Run } from "./agent.ts";
import { EDITED, Person, PLAN, REVISED } from "./person.ts";

export const WRITE: Action = { write: "b.txt", content: "written\n" };
export const READ: Action = { shell: "cat a.txt" };
export const submit = (markdown: string): Action => ({ ours: "plan_review", args: { title: "Add b", markdown } });
export const OPENED = "The review is open in a terminal.";
export const count = (text: string, part: string): number => text.split(part).length - 1;

export function expectEditAndComment(request: string): void {
  expect(request).toContain(EDITED.trim());
  expect(request).toContain("Keep the old name.");
}

/** The plan that `action` presents is rejected: the model hears why, and cannot write. */
export async function expectRejection(person: Person, run: Run, action: Action): Promise<void> {
  const rejected = run.does(action);
  await person.decides("rejected", { reason: "Use a queue instead." });
  expect(await rejected).toContain("Use a queue instead.");
  await run.does(WRITE);
  expect(person.sees("b.txt")).toBe(false);
}

/** The plan that `action` presents is approved with an edit and a comment: the model hears both, and can write. */
export async function expectApproval(person: Person, run: Run, action: Action): Promise<void> {
  const approved = run.does(action);
  await person.approvesWithEditAndComment();
  expectEditAndComment(await approved);
  await expectWriting(person, run);
}

export async function expectWriting(person: Person, run: Run): Promise<void> {
  await run.does(WRITE);
  expect(person.repo.read("b.txt")).toBe("written\n");
}

/** `delegate` starts a subagent and waits for it, so the next request is the subagent's. */
export async function expectSubagentHeld(agent: Agent, delegate: Action): Promise<void> {
  const person = await begin(agent);
  const run = await agent.start(person.repo);
  await run.does(submit(PLAN));
  expect(await run.does(delegate)).not.toContain("No review is open");
  expect(await run.does(WRITE)).toContain("denied this edit");
  expect(person.sees("b.txt")).toBe(false);
}

export async function begin(agent: Agent, flags?: string[]): Promise<Person> {
  const person = new Person();
  await agent.setUp(person.repo, flags);
  return person;
}

export function sharedScenarios(agent: Agent, { handsOverAtStop = true } = {}): void {
  test("the rules reach the model, a comment made during a tool call is in the next request, and so at stop", async () => {
    const person = await begin(agent);
    const run = await agent.start(person.repo);
    const first = await run.request();
    expect(first).toContain(PLANNING_RULES.split("\n")[1]);
    expect(first).not.toContain("</lookover_review_context>");

    const next = run.does({ shell: "touch started; until [ -f go ]; do sleep 0.1; done; exit 1" });
    await person.waitsToSee("started");
    const during = await person.comments("Rename this to `a < b`.");
    person.repo.write({ go: "" });
    expect(count(await next, "Rename this to `a < b`.")).toBe(1);
    expect(await next).toContain("the changed third line");
    await person.seesDelivered(during, agent.name);

    const reply = { action: "comment_reply", id: during.id, body: "Renamed." };
    expect(await run.does({ ours: "review", args: reply })).toContain(`Replied to ${during.id}`);

    if (handsOverAtStop) {
      const late = await person.comments("One more thing.");
      expect(await run.does({ say: "Done." })).toContain("One more thing.");
      await person.seesDelivered(late, agent.name);
    }
    await run.finishes();
  });

  test("edits are denied while a plan is pending and after a rejection, and work after an approval", async () => {
    const person = await begin(agent);
    const run = await agent.start(person.repo);
    expect(await run.does(submit(PLAN))).toContain("No review is open");
    const { id } = await person.pendingPlan();
    expect(await run.does(WRITE)).toMatch(/denied this edit: .* is waiting for the user's review/);
    expect(await run.does({ shell: "touch b.txt" })).toContain("denied this shell command");

    await person.opensReview();
    await expectRejection(person, run, { ours: "plan_review", args: { id } });
    expect(await run.request()).toMatch(/denied this edit: .* was rejected/);

    await expectApproval(person, run, submit(REVISED));
    await run.finishes();
    expect(await person.plans()).toMatchObject([{ id, revision: 2, state: "approved", delivered: true }]);
  });

  test("a decision made after the tool's time-out arrives with the next step", async () => {
    const person = await begin(agent);
    agent.limitTools(person.repo, 2);
    await person.opensReview();
    const run = await agent.start(person.repo);
    expect(await run.does(submit(PLAN))).not.toContain("The user approved");
    await person.approvesWithEditAndComment();
    expectEditAndComment(await run.does(READ));
    expectEditAndComment(await run.does(WRITE));
    expect(person.repo.read("b.txt")).toBe("written\n");
    await run.finishes();
  });

  test("a decision made after kill -9 of the server arrives, and the gate holds across another", async () => {
    const person = await begin(agent);
    const quit = await person.opensReview();
    const run = await agent.start(person.repo);
    const rejected = run.does(submit(PLAN));
    await person.pendingPlan();
    await person.repo.killServer();
    const { id } = await person.decides("rejected", { reason: "Use a queue instead." });
    // The kill may come before the tool has seen the surface. It then says "pending", and the model calls again.
    const heard = (await rejected).includes("No review is open")
      ? run.does({ ours: "plan_review", args: { id } })
      : rejected;
    expect(await heard).toContain("Use a queue instead.");
    await quit();
    await person.repo.killServer();
    expect(await run.does(WRITE)).toMatch(/denied this edit: .* was rejected/);
    expect(person.sees("b.txt")).toBe(false);
    await run.finishes();
  });
}

/** Two copies of each real agent are tried in holding.suite.ts and waking.suite.ts. */
export async function twoAgents(planner: Agent, worker: Agent): Promise<void> {
  const person = await begin(planner);
  if (worker !== planner) await worker.setUp(person.repo);
  await person.opensReview();
  const planning = await planner.start(person.repo);
  await planning.request();
  const working = await worker.start(person.repo);
  await working.request();

  await person.comments("For the one that worked last.");
  expect(await planning.does(READ)).not.toContain("For the one that worked last.");
  expect(count(await working.does(READ), "For the one that worked last.")).toBe(1);
  expect(count(await working.does(READ), "For the one that worked last.")).toBe(1);

  await person.client.request("verdict/send", { verdict: "request-changes", summary: "Both should know.", to: "all" });
  for (const run of [planning, working]) expect(count(await run.does(READ), "Both should know.")).toBe(1);

  const rejected = planning.does(submit(PLAN));
  await person.pendingPlan();
  await working.does({ write: "c.txt", content: "free\n" });
  expect(person.repo.read("c.txt")).toBe("free\n");
  await person.decides("rejected", { reason: "Only for the planner." });
  expect(await rejected).toContain("Only for the planner.");
  expect(await working.does(READ)).not.toContain("Only for the planner.");
  await planning.does(WRITE);
  expect(person.sees("b.txt")).toBe(false);
  await working.finishes();
  await planning.finishes();
}
