import { describe, expect, test } from "bun:test";
import { codex, codexScreen, startCodexServer } from "./clis/codex.ts";
import { gemini } from "./clis/gemini.ts";
import { PLAN, REVISED } from "./person.ts";
import { begin, count, expectEditAndComment, OPENED, sharedScenarios, twoAgents, WRITE } from "./scenarios.ts";

const propose = (markdown: string) => ({ say: `<proposed_plan>\n${markdown}</proposed_plan>` });

describe("Codex", () => {
  sharedScenarios(codex);

  test("beside Gemini CLI in one worktree, each gets a comment once and has a gate of its own", () =>
    twoAgents(codex, gemini));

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

    const rejected = run.does(propose(PLAN));
    await person.decides("rejected", { reason: "Use a queue instead." });
    expect(await rejected).toContain("Use a queue instead.");
    await run.does(WRITE);
    expect(person.sees("b.txt")).toBe(false);

    await run.answer(propose(REVISED));
    await person.approvesWithEditAndComment();
    await turnEnds();
    await prompt("Implement the plan.", "default");
    expectEditAndComment(await run.request());
    await run.does(WRITE);
    expect(person.repo.read("b.txt")).toBe("written\n");
  });
});
