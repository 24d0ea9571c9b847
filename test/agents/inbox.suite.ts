import { expect, test } from "bun:test";
import { repositoryBeside, worktreeOf } from "../inbox/support.ts";
import { KEYS } from "../support/screen.ts";
import { CONFIRM, READY } from "../tui/plan-support.ts";
import { Viewer } from "../tui/viewer.ts";
import { codex, codexDaemonScreen } from "./clis/codex.ts";
import { opencode } from "./clis/opencode.ts";
import { pi, piScreen } from "./clis/pi.ts";
import type { AgentScreen } from "./interactive.ts";
import { Person, PLAN } from "./person.ts";
import { expectWriting, submit } from "./scenarios.ts";

test("one terminal serves four agents in four worktrees of two repositories, and each outcome wakes its own", async () => {
  const first = new Person();
  const { repo } = first;
  const site = repositoryBeside(repo, "site");
  const people = [
    first,
    ...[worktreeOf(repo, "second"), site, worktreeOf(site, "fourth")].map((each) => new Person(each)),
  ];
  for (const agent of [pi, codex, opencode(2)]) await agent.setUp(repo);
  const agents: AgentScreen[] = [];
  for (const [at, open] of [piScreen, opencode(2).screen, piScreen, codexDaemonScreen].entries()) {
    await people[at].repo.json(["status"]);
    agents.push(await open(people[at].repo));
    await agents[at].enters(`task ${at}`);
  }
  // With no review open a plan stays pending, and its agent goes idle.
  for (const at of [0, 1, 2]) {
    expect(await agents[at].run.does(submit(PLAN))).toContain("is pending");
    await agents[at].run.answer({ say: "I will wait." });
    await agents[at].shows("I will wait.");
  }
  const fourth = agents[3];
  await fourth.run.does({
    ours: "review",
    args: { action: "comment_add", path: "a.txt", line: 3, body: "Is this name right?" },
  });
  await fourth.run.answer({ say: "Done." });
  await fourth.run.stops(() => people[3].seesIdle("task 3"));

  const screen = new Viewer(repo, [], { cwd: repo.home });
  await screen.shows("4 waiting");
  async function wakesOnly(at: number): Promise<string> {
    const request = await agents[at].run.request();
    expect(agents.map(({ run }) => run.isAsked)).toEqual(agents.map((_, each) => each === at));
    return request;
  }
  async function finishes(at: number): Promise<void> {
    await agents[at].run.answer({ say: "Finished." });
    await agents[at].run.stops(() => people[at].seesIdle(`task ${at}`));
  }

  for (const at of [0, 1]) {
    screen.type("+");
    await screen.shows(READY);
    screen.type(CONFIRM + KEYS.enter);
    expect(await wakesOnly(at)).toContain("approved");
    await expectWriting(people[at], agents[at].run);
    await finishes(at);
  }
  screen.type("+");
  await screen.shows(READY);
  screen.type(`rUse a queue.${KEYS.enter}`);
  expect(await wakesOnly(2)).toContain("Use a queue.");
  await finishes(2);

  screen.type("+");
  await screen.shows("Is this name right?");
  screen.type(`${KEYS.enter}Call it total.${KEYS.ctrl("n")}`);
  expect(await wakesOnly(3)).toContain("Call it total.");
  await finishes(3);

  screen.type("I");
  await screen.shows(/▌ ● review +repo · main/);
  screen.type(KEYS.enter);
  await screen.shows("b.txt");
  screen.type(`cShorter, please.${KEYS.enter}S`);
  await screen.shows("Send the review");
  screen.type(KEYS.enter);
  expect(await wakesOnly(0)).toContain("Shorter, please.");
});
