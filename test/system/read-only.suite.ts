// Watches every system call of a review, its git children included.
import { expect, test } from "bun:test";
import { McpAgent } from "../support/mcp.ts";
import { LOOKOVER, numbered, Repo } from "../support/repo.ts";
import { Screen } from "../support/screen.ts";
import { tracedCalls, writesIn } from "../support/strace.ts";

test("a whole review opens no network socket, and writes nothing in the repository", async () => {
  const repo = new Repo({ "a.txt": numbered(20), "b.txt": "b\n" }).write({ "a.txt": numbered(21), "new.txt": "new\n" });
  const calls = await tracedCalls(repo, async (traced) => {
    const screen = new Screen(repo, [], { command: traced([LOOKOVER]) });
    await screen.shows("line 21");
    const agent = await McpAgent.start(repo, { command: traced([LOOKOVER]) });
    const person = repo.client();
    const planned = agent.plan("Plan", "Change a.txt\n\n![image](http://127.0.0.1:9/image.png)");
    const [{ id }] = await screen.until(async () => {
      const plans = await person.request("plan/list", {});
      return plans.length > 0 && plans;
    });
    await screen.shows("Change a.txt");
    await person.request("plan/decide", { id, revision: 1, outcome: "approved" });
    await planned;
    await person.request("review/markViewed", { path: "a.txt", viewed: true });
    await person.request("verdict/send", { verdict: "approve" });
    repo.write({ "a.txt": numbered(22) });
    await agent.review("comment_add", { path: "a.txt", line: 22, body: "traced" });
    await screen.shows("traced");
    for (const kind of ["staged", "unstaged", "since-look", "since-plan"] as const) {
      await person.request("review/snapshot", { scope: { kind } });
    }
    await agent.sdk.close();
    screen.process.kill("SIGTERM");
    await repo.stopServer();
  });
  expect(writesIn(repo.places.stateDir, calls, repo.root).some((path) => path.includes("review.db"))).toBe(true);
  expect(calls.some((call) => call.includes("socket(AF_UNIX"))).toBe(true);
  expect(calls.filter((call) => /socket\((?!AF_UNIX)/.test(call))).toEqual([]);
  expect(writesIn(repo.root, calls)).toEqual([]);
});
