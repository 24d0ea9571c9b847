import { expect, test } from "bun:test";
import { existsSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { unsettledFile } from "../../shared/pulls/posting-lock.ts";
import { LOOKOVER, tempDir } from "../support/repo.ts";
import { Screen } from "../support/screen.ts";
import { tracedCalls, writesIn } from "../support/strace.ts";
import { ME } from "./github.ts";
import { inTerminal, ownPull, SCOPE, theirPull } from "./support.ts";

const PUSH = ["pr", "push", "request-changes", "The summary"];
const EVERYTHING = [expect.stringMatching(/^The summary.*Outside$/s), "A reply", "On a line"];

/** A review with one of each thing that can be posted. */
async function readyToPush() {
  const made = theirPull();
  const { repo, github, person } = made;
  const thread = github.addThread({ path: "price.js", line: 10 }, "Why?");
  await repo.json(["pr", "7"]);
  await person.request("thread/reply", { id: "c1", body: "A reply" });
  await person.request("thread/resolve", { id: "c1", resolved: true });
  for (const [line, body] of [
    [40, "On a line"],
    [25, "Outside"],
  ])
    await person.request("thread/add", { place: { scope: SCOPE, path: "price.js", line }, body });
  return { ...made, thread };
}

function ghUnder(parent: number): number {
  return Number(Bun.spawnSync(["pgrep", "-P", `${parent}`, "-x", "gh"]).stdout.toString());
}

/** Spares the wait for a request that the forge might still be working on. */
function letTimePass(stateDir: string): void {
  const file = unsettledFile(stateDir);
  if (existsSync(file))
    writeFileSync(file, JSON.stringify({ ...JSON.parse(readFileSync(file, "utf8")), at: Date.now() - 10_000 }));
}

const MISHAPS = ["Lookover is killed", "the server is killed", "gh is killed", "the answer is lost"];
const STEPS = ["the review", "the reply", "the resolution", "the reading back"];

test.each(
  MISHAPS.flatMap((mishap) => STEPS.flatMap((step) => ["before", "after"].map((when) => [mishap, when, step]))),
)("%s %s %s, and the next push leaves one copy of everything", async (mishap, when, step) => {
  const { repo, github, person, thread } = await readyToPush();
  let writes = 0;
  let happened = false;
  github.interference = async (answer, isWrite) => {
    const isDue = isWrite ? writes++ === STEPS.indexOf(step) : writes === 3 && step === "the reading back";
    if (!isDue || happened) return answer();
    happened = true;
    if (when === "after") await answer();
    if (mishap === "gh is killed") process.kill(ghUnder(first.process.pid), "SIGKILL");
    if (mishap === "Lookover is killed") first.process.kill("SIGKILL");
    if (mishap === "the server is killed") await repo.killServer();
    return new Response("", { status: 502 });
  };
  const first = new Screen(repo, PUSH);
  await first.process.exited;
  expect(happened).toBe(true);
  letTimePass(repo.places.stateDir);
  expect((await inTerminal(repo, ...PUSH)).code).toBe(0);
  expect([github.mine, thread.isResolved]).toEqual([EVERYTHING, true]);
  const threads = await person.request("thread/list", { scope: SCOPE });
  expect(threads.flatMap((each) => [each, ...each.replies]).map(({ forge }) => forge)).toEqual(Array(4).fill("posted"));
});

test("a push waits for a gh that outlived its Lookover, and no two post at once", async () => {
  const { repo, github } = await readyToPush();
  const [arrived, mayGoOn] = [Promise.withResolvers(), Promise.withResolvers()];
  github.interference = async (answer, isWrite) => {
    if (!isWrite) return answer();
    arrived.resolve();
    await mayGoOn.promise;
    return answer();
  };
  const first = new Screen(repo, PUSH);
  await arrived.promise;
  expect((await inTerminal(repo, ...PUSH)).text).toContain("another window is posting");
  first.process.kill("SIGKILL");
  await first.process.exited;
  const second = new Screen(repo, PUSH);
  await second.shows("On a line");
  mayGoOn.resolve();
  expect(await second.process.exited).toBe(0);
  expect(github.mine).toEqual(EVERYTHING);
});

test("each failure is one line with its cause and its fix, and loses nothing", async () => {
  const { repo, github } = await readyToPush();
  async function fails(args: string[], wanted: string, env = {}): Promise<void> {
    expect(await repo.run(args, { env })).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(new RegExp(`^lookover: [^\\n]*${wanted}[^\\n]*\\n$`)),
    });
  }
  const onlyGit = tempDir();
  symlinkSync(Bun.which("git"), join(onlyGit, "git"));
  await fails(["pr", "7"], "not on PATH; install it", { PATH: onlyGit });
  await fails(["pr", "7"], "gh auth login", { GH_ENTERPRISE_TOKEN: "wrong" });
  await fails(["pr", "7"], "gh auth login", { GH_ENTERPRISE_TOKEN: undefined });
  await fails(["pr", "8"], "no such pull request.*check the number");
  await fails(["pr", "--", "--web"], "is not a pull request's number");
  await fails(["pr", "pull"], "this branch has no pull request; give its number");
  await fails(["pr", "pull", "7"], "not what is checked out here; check it out");

  const push = async () => (await inTerminal(repo, ...PUSH)).text;
  github.interference = (answer, isWrite) =>
    isWrite ? Response.json({ message: "API rate limit exceeded" }, { status: 403 }) : answer();
  expect(await push()).toContain("rate limit is reached; try again");
  github.interference = undefined;
  github.reviews.push({ login: ME, state: "PENDING", body: "half done" });
  expect(await push()).toMatch(/pending review on .*submit or discard it there/);
  expect(github.mine).toEqual(["half done"]);
  github.reviews.pop();
  const addReply = github.addReply;
  github.addReply = (thread, body, author) =>
    body.startsWith("A reply") ? null : addReply.call(github, thread, body, author);
  expect(await push()).toContain("not the expected one; try again");
  github.addReply = addReply;
  letTimePass(repo.places.stateDir);
  expect(await push()).toContain("Posted 1 reply, 1 resolution");
  expect(await push()).toContain("has all of this already");
  expect(github.mine).toEqual(EVERYTHING);
});

test("the person's own pull request takes no approval, and a colleague cannot pass a comment off as posted", async () => {
  const { repo, github, person } = ownPull();
  const thread = github.addThread({ path: "price.js", line: 10 }, "Why?");
  await repo.json(["pr", "pull"]);
  await person.request("thread/reply", { id: "c1", body: "Because." });
  expect((await inTerminal(repo, "pr", "push", "approve")).text).toContain("is your own");
  const [{ body }] = await person.request("pull/outgoing", { url: SCOPE.url, ranges: [] });
  github.addReply(thread, body);
  await inTerminal(repo, "pr", "push", "comment");
  expect(github.mine).toEqual(["Because."]);
});

test.if(process.platform === "linux")(
  "only gh and the fetch reach out, and nothing writes in the repository",
  async () => {
    const { repo, github } = theirPull();
    github.addThread({ path: "price.js", line: 10 }, "Why?");
    const calls = await tracedCalls(repo, async (traced) => {
      const screen = new Screen(repo, [], { command: traced([LOOKOVER, "pr", "7"]) });
      await screen.shows("Why?");
      const asked = github.requests;
      screen.type("cA remark\rrLL");
      await screen.shows("A remark");
      expect(github.requests).toBe(asked);
      screen.type("S");
      await screen.shows("will be posted");
      screen.type("\r");
      await screen.shows("Posted a");
      screen.type("q");
      await screen.hides("Posted a");
      await repo.stopServer();
      await screen.process.exited;
    });
    expect(writesIn(repo.root, calls)).toEqual([]);
    expect(calls.filter((call) => /socket\((?!AF_UNIX)/.test(call))).toEqual([]);
    const toForge = calls.filter((call) => call.includes("connect(") && call.includes("forge.sock"));
    expect(new Set(toForge.map((call) => /^\d+<(.*?)>/.exec(call)?.[1]))).toEqual(new Set(["gh"]));
  },
);
