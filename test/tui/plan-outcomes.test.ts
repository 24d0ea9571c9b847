import { describe, expect, test } from "bun:test";
import { McpAgent } from "../support/mcp.ts";
import { KEYS } from "../support/screen.ts";
import { CONFIRM, changedRepo, leaveField, openReview, PLAN, READY, SIZES } from "./plan-support.ts";

describe.each(SIZES)("at %s", (_, size) => {
  async function submitted() {
    const repo = changedRepo();
    const [screen, agent] = await Promise.all([openReview(repo, { size }), McpAgent.start(repo)]);
    const answer = agent.plan("Cache", PLAN);
    await screen.shows(READY);
    return { repo, screen, answer };
  }

  test("Tab steps aside and decides nothing, a badge brings the plan back, and Enter approves it", async () => {
    const { repo, screen, answer } = await submitted();
    expect(screen.text()).toContain("Plan review · Cache");
    expect(screen.text()).toContain("After approving: If test-agent is in a plan");
    screen.type(KEYS.tab);
    await screen.hides("Plan review");
    expect(screen.lines()[0]).toContain("1 plan waiting · Tab");
    expect(await repo.json(["plan", "list"])).toMatchObject([{ state: "pending" }]);
    screen.type(KEYS.tab);
    await screen.shows(READY);
    screen.type(KEYS.enter);
    expect(await answer).toMatch(/approved[\s\S]*implementation agent \(build\)[\s\S]*2\. Test it\./);
    await screen.shows("Plan approved.");
    await screen.hides(/Plan review|plan waiting/);
  });

  test("an approval carries the edit, a comment on the plan and a comment on a line", async () => {
    const { screen, answer } = await submitted();
    screen.type(`ckeep it small${KEYS.enter}G${KEYS.up}cwhich key?${KEYS.enter}`);
    await screen.shows(/Change a\.txt.*\n.*Your comment on line 3.*\n.*which key\?/);
    screen.type(`e\x1b[F Twice.`);
    await screen.shows("Change `a.txt`. Twice.");
    await leaveField(screen);
    await screen.shows("edited by you");
    screen.type(KEYS.enter + CONFIRM);
    expect(await answer).toMatch(
      /approved.*with edits[\s\S]*whole plan:\n.*keep it small[\s\S]*line 3:[\s\S]*which key\?[\s\S]*`a\.txt`\. Twice\./,
    );
  });

  test("an edit that is sent back is not an approval", async () => {
    const { screen, answer } = await submitted();
    screen.type("s");
    await screen.shows("There is nothing to send back");
    screen.type(`eFirst measure.${KEYS.enter}${KEYS.enter}`);
    await screen.shows("editing line 3");
    await leaveField(screen, "s send back");
    screen.type(`s${CONFIRM}`);
    expect(await answer).toMatch(/source of truth.*not yet approved[\s\S]*First measure\.\n\n# Add a cache/);
    await screen.shows("Plan sent back");
  });

  test("a rejection carries its reason and the comments", async () => {
    const { screen, answer } = await submitted();
    screen.type(`cnice try${KEYS.enter}ruse a queue${KEYS.ctrl("j")}instead${KEYS.enter}`);
    expect(await answer).toMatch(/rejected[\s\S]*use a queue\n.*instead[\s\S]*nice try/);
    await screen.shows("Plan rejected.");
  });

  test("Esc only leaves a field, and then closes the plan with no decision, losing no half-typed comment", async () => {
    const { repo, screen, answer } = await submitted();
    screen.type("cwhat about");
    await screen.shows("what about");
    await leaveField(screen);
    await screen.shows("Your unfinished comment goes with any decision");
    expect(await repo.json(["plan", "list"])).toMatchObject([{ state: "pending", comments: [] }]);
    screen.type(`j${KEYS.escape}`);
    expect(await answer).toMatch(/No decision was made[\s\S]*what about/);
    await screen.shows("Plan closed without a decision.");
  });
});
