// Watches every system call of a review, its git children included.
import { expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { McpAgent } from "../support/mcp.ts";
import { LOOKOVER, numbered, Repo } from "../support/repo.ts";
import { Screen } from "../support/screen.ts";

const CHANGES_A_FILE =
  /^\d+ +(mkdir|rmdir|unlink|rename|link|symlink|f?chmod|f?chown|utime|truncate|mknod|open.*O_(WRONLY|RDWR|CREAT))/;

test("a whole review opens no network socket, and writes nothing in the repository", async () => {
  const repo = new Repo({ "a.txt": numbered(20), "b.txt": "b\n" }).write({ "a.txt": numbered(21), "new.txt": "new\n" });
  const traced = (log: string) => [
    "strace",
    "-f",
    "-y",
    "-qq",
    "-e",
    "trace=%file,socket",
    "-o",
    join(repo.dir, log),
    LOOKOVER,
  ];
  const screen = new Screen(repo, [], { command: traced("terminal-and-server.log") });
  await screen.shows("line 21");
  const agent = await McpAgent.start(repo, { command: traced("mcp.log") });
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

  const calls = ["terminal-and-server.log", "mcp.log"].flatMap((log) =>
    readFileSync(join(repo.dir, log), "utf8").split("\n"),
  );
  const writes = calls.filter((call) => CHANGES_A_FILE.test(call));
  expect(writes.some((call) => call.includes("review.db"))).toBe(true);
  expect(calls.some((call) => call.includes("socket(AF_UNIX"))).toBe(true);
  expect(calls.filter((call) => /socket\((?!AF_UNIX)/.test(call))).toEqual([]);
  // A path is absolute, or relative to the folder that -y prints before it.
  const targets = writes.flatMap((call) =>
    [...call.matchAll(/(?:<([^>]*)>, )?"([^"]*)"/g)].map(([, from, path]) =>
      path.startsWith("/") ? path : join(from ?? repo.root, path),
    ),
  );
  expect(targets.filter((path) => path.startsWith(repo.root))).toEqual([]);
});
