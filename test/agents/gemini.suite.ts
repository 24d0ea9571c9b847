import { describe, expect, test } from "bun:test";
import { rmSync } from "node:fs";
import { join } from "node:path";
import type { Repo } from "../support/repo.ts";
import { KEYS } from "../support/screen.ts";
import { type Action, replaceIn } from "./agent.ts";
import { gemini, geminiFile, geminiScreen } from "./clis/gemini.ts";
import type { AgentScreen } from "./interactive.ts";
import { PLAN, REVISED } from "./person.ts";
import {
  begin,
  count,
  expectApproval,
  expectRejection,
  expectSubagentHeld,
  OPENED,
  sharedScenarios,
  WRITE,
} from "./scenarios.ts";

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
    await expectRejection(person, run, EXIT_PLAN_MODE);

    await run.does(writePlan(first, REVISED));
    await expectApproval(person, run, EXIT_PLAN_MODE);
    await run.finishes();
  });

  test("the gate holds a subagent", () =>
    expectSubagentHeld(gemini, { native: "invoke_agent", args: { agent_name: "generalist", prompt: "Add b" } }));

  test("each command opens the review with no question and no request, even in plan mode", async () => {
    const person = await begin(gemini, []);
    await person.opensReview();
    const screen = await geminiScreen(person.repo, ["--approval-mode", "plan"]);
    for (const [earlier, command] of ["/changes", "/diff", "/review-changes"].entries()) {
      await screen.picks(command);
      await screen.run.stops(() => count(screen.text(), OPENED) > earlier && screen.has("Type your message"));
    }
    await screen.enters("carry on");
    expect(await screen.run.request()).not.toContain("Open the live review");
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

describe("Gemini CLI's own plan prompt", () => {
  const leaveGit = (repo: Repo) => rmSync(join(repo.root, ".git"), { recursive: true });

  async function planned(repo: Repo, env = {}): Promise<AgentScreen> {
    const screen = await geminiScreen(repo, [], env);
    await screen.enters("/plan go");
    await screen.run.does(writePlan(await screen.run.request(), PLAN));
    return screen;
  }

  async function expectAsked(screen: AgentScreen): Promise<void> {
    await screen.run.answer(EXIT_PLAN_MODE);
    await screen.run.stops(() => screen.has("Yes, manually accept edits"));
    expect(screen.text()).toContain("Ready to start implementation?");
  }

  test("is skipped for a plan that was approved in the review", async () => {
    const person = await begin(gemini);
    await person.opensReview();
    const approved = (await planned(person.repo)).run.does(EXIT_PLAN_MODE);
    expect((await person.decides("approved")).afterApproval).toBeUndefined();
    expect(await approved).toContain("Plan approved. Switching to Default mode");
  });

  test("asks when no review is open, and a yes is recorded", async () => {
    const person = await begin(gemini);
    const screen = await planned(person.repo);
    await expectAsked(screen);
    expect(await person.plans()).toMatchObject([{ state: "withdrawn" }]);
    screen.type(KEYS.enter);
    await screen.run.request();
    expect(await person.plans()).toMatchObject([{ state: "approved", decidedIn: "Gemini CLI's own prompt" }]);
  });

  test("is not skipped by a model that adds the mark of an approval itself", async () => {
    const person = await begin(gemini);
    const { run } = await planned(person.repo);
    const marked = { native: "exit_plan_mode", args: { plan_filename: "plan.md", approved_in_lookover: true } };
    expect(await run.does(marked)).toContain("is pending, not approved");
  });

  test("asks outside a repository", async () => {
    const { repo } = await begin(gemini);
    leaveGit(repo);
    await expectAsked(await planned(repo));
  });

  test("asks in an untrusted folder, where our rule holds and no hook runs", async () => {
    const { repo } = await begin(gemini);
    await Bun.write(geminiFile(repo, "trustedFolders.json"), JSON.stringify({ [repo.root]: "DO_NOT_TRUST" }));
    await expectAsked(await planned(repo, { GEMINI_CLI_TRUST_WORKSPACE: undefined }));
  });

  test("would be answered by an earlier release's rule, so outside a repository the plan is denied", async () => {
    const { repo } = await begin(gemini);
    replaceIn(geminiFile(repo, "policies", "lookover.toml"), /^argsPattern.*\n/m, "");
    leaveGit(repo);
    const told = await (await planned(repo)).run.does(EXIT_PLAN_MODE);
    expect(told).toContain("leave plan mode themselves");
    expect(told).not.toContain("Plan approved");
  });
});
