import { describe, expect, test } from "bun:test";
import { opencode } from "./clis/opencode.ts";
import { PLAN } from "./person.ts";
import { begin, count, expectEditAndComment, OPENED, sharedScenarios, submit, WRITE } from "./scenarios.ts";

describe.each([1, 2] as const)("OpenCode %d", (version) => {
  const agent = opencode(version);
  // `opencode run` of version 1 exits before its idle event is handled.
  sharedScenarios(agent, { handsOverAtStop: version === 2 });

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

    const approved = run.does(submit(PLAN));
    await person.approvesWithEditAndComment();
    expectEditAndComment(await approved);
    await run.does(WRITE);
    expect(person.repo.read("b.txt")).toBe("written\n");
    await run.finishes();
  });
});

test("OpenCode 1 as a server is handed a comment at stop", async () => {
  const agent = opencode(1);
  const person = await begin(agent);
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
});
