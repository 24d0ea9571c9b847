import { describe, expect, test } from "bun:test";
import { KEYS } from "../support/screen.ts";
import { codex, codexScreen, startCodexServer } from "./clis/codex.ts";
import { gemini } from "./clis/gemini.ts";
import { PLAN, REVISED } from "./person.ts";
import {
  begin,
  count,
  expectEditAndComment,
  expectRejection,
  expectWriting,
  OPENED,
  sharedScenarios,
  submit,
  twoAgents,
  WRITE,
} from "./scenarios.ts";

const propose = (markdown: string) => ({ say: `<proposed_plan>\n${markdown}</proposed_plan>` });

describe("Codex", () => {
  sharedScenarios(codex);

  test("beside Gemini CLI in one worktree, each gets only what is for it and has a gate of its own", () =>
    twoAgents(codex, gemini));

  test("the gate holds a subagent", async () => {
    const person = await begin(codex);
    const run = codex.start(person.repo);
    await run.does(submit(PLAN));
    const args = { task_name: "b", message: "Add b", fork_turns: "none" };
    await run.answer({ namespace: "collaboration", native: "spawn_agent", args });
    // The two ask side by side. The main thread is put to wait.
    const isMain = (request: string) => request.includes("No review is open");
    const wait = { namespace: "collaboration", native: "wait_agent", args: {} };
    let request = "";
    while (isMain(request) || !request.includes("denied this edit")) {
      request = await run.does(isMain(await run.request()) ? wait : WRITE);
      expect(person.sees("b.txt")).toBe(false);
    }
  });

  test("with no review open, a yes to its own plan prompt is recorded", async () => {
    const person = await begin(codex);
    const screen = await codexScreen(person.repo);
    await screen.enters("/plan go");
    await screen.run.answer(propose(PLAN));
    await screen.run.stops(() => screen.has("Implement this plan?"));
    expect(await person.plans()).toMatchObject([{ state: "withdrawn" }]);
    screen.type(KEYS.enter);
    await screen.run.request();
    expect(await person.plans()).toMatchObject([{ state: "approved", decidedIn: "Codex's own prompt" }]);
  });

  test("each skill opens the review with no request", async () => {
    const person = await begin(codex, []);
    await person.opensReview();
    const screen = await codexScreen(person.repo);
    for (const [earlier, skill] of ["$changes", "$diff", "$review-changes"].entries()) {
      await screen.picks(skill);
      screen.submit();
      await screen.run.stops(
        () => count(screen.text(), OPENED) > earlier && count(screen.text(), "Worked for") > earlier,
      );
    }
    expect(count(screen.text(), OPENED)).toBe(3);
  });

  test("a plan from plan mode goes through the review, and the next turn gets the edit and the comment", async () => {
    const person = await begin(codex);
    await person.opensReview();
    const { run, prompt, turnEnds } = await startCodexServer(person.repo);
    await prompt("go", "plan");

    await expectRejection(person, run, propose(PLAN));

    await run.answer(propose(REVISED));
    await person.approvesWithEditAndComment();
    await turnEnds();
    await prompt("Implement the plan.", "default");
    expectEditAndComment(await run.request());
    await expectWriting(person, run);
  });
});
