import { describe, expect, test } from "bun:test";
import { opencode } from "./clis/opencode.ts";
import { PLAN } from "./person.ts";
import { writeReleasedLoader } from "./released.ts";
import {
  begin,
  count,
  expectApproval,
  expectSubagentHeld,
  OPENED,
  sharedScenarios,
  submit,
  WRITE,
} from "./scenarios.ts";

describe.each([1, 2] as const)("OpenCode %d", (version) => {
  const agent = opencode(version);
  // `opencode run` of version 1 exits before its idle event is handled.
  sharedScenarios(agent, { handsOverAtStop: version === 2 });

  test("the gate holds a subagent", () => {
    const [native, kind] = version === 1 ? ["task", "subagent_type"] : ["subagent", "agent"];
    return expectSubagentHeld(agent, { native, args: { [kind]: "general", description: "Add b", prompt: "Add b" } });
  });

  test("each command opens the review, and /diff is OpenCode's own", async () => {
    const person = await begin(agent);
    await person.opensReview();
    const screen = await agent.screen(person.repo);
    for (const [earlier, command] of ["/changes", "/review-changes"].entries()) {
      await screen.picks(command);
      screen.submit();
      expect(count(await screen.run.request(), OPENED)).toBe(earlier + 1);
      await screen.run.answer({ say: `Answer ${earlier}.` });
      await screen.run.stops(() => screen.has(`Answer ${earlier}.`) && !screen.has("interrupt"));
    }
    screen.type("/diff");
    await screen.shows(/\/diff +Open diff viewer/);
  });

  test("an approval leaves the plan agent, which cannot write, for the build agent", async () => {
    const person = await begin(agent);
    await person.opensReview();
    const run = agent.start(person.repo, { planMode: true });
    await run.does(WRITE);
    expect(person.sees("b.txt")).toBe(false);

    await expectApproval(person, run, submit(PLAN));
    await run.finishes();
  });
});

test("OpenCode 1 as a server, set up by release 0.1, is handed a comment at stop and is woken", async () => {
  const agent = opencode(1);
  const person = await begin(agent);
  await writeReleasedLoader(person.repo);
  const run = agent.launch(person.repo, ["serve", "--hostname", "127.0.0.1", "--port", "0"]);
  const [url] = await run.until(() => /http:\/\/127\.0\.0\.1:\d+/.exec(run.output), "the server listens");
  const post = (path: string, body: object) =>
    fetch(url + path, { method: "POST", headers: { "content-type": "application/json" }, body: JSON.stringify(body) });
  const { id } = await (await post("/session", {})).json();
  await post(`/session/${id}/prompt_async`, { parts: [{ type: "text", text: "go" }] });
  await run.request();

  const late = await person.comments("One more thing.");
  expect(await run.does({ say: "Done." })).toContain("One more thing.");
  await person.seesDelivered(late, "opencode");

  await run.answer({ say: "Done." });
  await run.stops(() => person.seesIdle("go"));
  await person.client.request("verdict/send", { verdict: "request-changes", summary: "Nearly there." });
  expect(await run.request()).toContain("Nearly there.");
});

test("OpenCode 2 cannot remove a worktree from a script while its plan is pending", async () => {
  const agent = opencode(2);
  const person = await begin(agent);
  const run = agent.start(person.repo);
  await run.does(submit(PLAN));
  const code = `await tools.opencode.worktree_remove(${JSON.stringify({ directory: person.repo.root, force: true })})`;
  expect(await run.does({ native: "execute", args: { code } })).toContain("denied this edit");
});

test("OpenCode 2 does not leave the plan agent for an earlier approval that the model asks for again", async () => {
  const agent = opencode(2);
  const person = await begin(agent);
  await person.opensReview();
  const earlier = agent.start(person.repo);
  const approved = earlier.does(submit(PLAN));
  const { id } = await person.decides("approved");
  await approved;
  await earlier.finishes();

  const run = agent.start(person.repo, { planMode: true });
  await run.does({ ours: "plan_review", args: { id } });
  await run.does(WRITE);
  expect(person.sees("b.txt")).toBe(false);
});
