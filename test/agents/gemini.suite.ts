import { describe, expect, test } from "bun:test";
import type { Action } from "./agent.ts";
import { gemini } from "./clis/gemini.ts";
import { PLAN, REVISED } from "./person.ts";
import { begin, expectEditAndComment, sharedScenarios, WRITE } from "./scenarios.ts";

const EXIT_PLAN_MODE: Action = { native: "exit_plan_mode", args: { plan_filename: "plan.md" } };

/** The system prompt names the session's own folder for plans. */
function writePlan(request: string, content: string): Action {
  const [folder] = /(?<=ONLY within: `)[^`]*plans/.exec(request);
  return { write: `${folder}/plan.md`, content };
}

describe("Gemini CLI", () => {
  sharedScenarios(gemini);

  test("plan mode goes through the review, and ends with the edit and the comment", async () => {
    const person = await begin(gemini);
    await person.opensReview();
    const run = gemini.start(person.repo, { planMode: true });
    const first = await run.request();

    await run.does(writePlan(first, PLAN));
    const rejected = run.does(EXIT_PLAN_MODE);
    await person.decides("rejected", { reason: "Use a queue instead." });
    expect(await rejected).toContain("Use a queue instead.");
    await run.does(WRITE);
    expect(person.sees("b.txt")).toBe(false);

    await run.does(writePlan(first, REVISED));
    const approved = run.does(EXIT_PLAN_MODE);
    await person.approvesWithEditAndComment();
    expectEditAndComment(await approved);
    await run.does(WRITE);
    expect(person.repo.read("b.txt")).toBe("written\n");
    await run.finishes();
  });

  test("headless and with no review open, a plan is not left to the prompt that answers itself", async () => {
    const person = await begin(gemini);
    const run = gemini.start(person.repo, { planMode: true });
    await run.does(writePlan(await run.request(), PLAN));
    expect(await run.does(EXIT_PLAN_MODE)).toContain("is pending, not approved");
    await run.does(WRITE);
    expect(person.sees("b.txt")).toBe(false);
    expect(await person.plans()).toMatchObject([{ state: "pending" }]);
  });
});
