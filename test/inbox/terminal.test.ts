import { expect, test } from "bun:test";
import { readdirSync, rmSync } from "node:fs";
import { afterTest } from "../support/cleanup.ts";
import { KEYS } from "../support/screen.ts";
import { until } from "../support/wait.ts";
import { READY } from "../tui/plan-support.ts";
import { openViewer, SIZES, threadsOf, Viewer } from "../tui/viewer.ts";
import { agentReplies, repositoryBeside, shop, submitPlan, worktreeOf } from "./support.ts";

const NOTIFYING = { env: { TERM_PROGRAM: "iTerm.app" } };
const planStates = async (repo) => (await repo.json(["plan", "list"])).map(({ state }) => state);

test.each(SIZES)(
  "outside a repository, a %s terminal works through two plans with one id, and a reply",
  async (_, size) => {
    const repo = shop();
    const [cache, site] = [worktreeOf(repo, "cache"), repositoryBeside(repo, "site")];
    const screen = new Viewer(repo, [], { cwd: repo.home, size });
    await screen.shows("This folder is not in a git repository");
    await submitPlan(cache, "Add a cache");
    await submitPlan(site, "New colours");
    await agentReplies(repo, "It was asked for.");
    await screen.shows(/3 waiting[\s\S]*shop · cache[\s\S]*Add a cache[\s\S]*New colours[\s\S]*1 unread reply/);

    screen.type(KEYS.enter);
    await screen.shows(READY);
    expect(screen.text()).toContain("Add a cache");
    screen.type(KEYS.enter);
    await screen.hides(READY);
    screen.type("+");
    await screen.shows(/New colours[\s\S]*Enter approve/);
    screen.type(`rToo loud${KEYS.enter}`);
    await screen.hides("New colours ");
    await until(async () => (await planStates(site))[0] === "rejected");
    expect(await planStates(cache)).toEqual(["approved"]);
    screen.type("+");
    await screen.shows(/● new.*\n.*It was asked for/);
    await until(async () => (await repo.run(["inbox", "--count"])).stdout === "0\n");
    screen.type("q");
    await screen.shows("nothing waits");
    screen.type("q");
    expect(await screen.process.exited).toBe(0);
  },
);

test("an open review tells of another worktree once, takes no key for it, and comes back as it was left", async () => {
  const repo = shop().write({ "b.txt": "one\ntwo\nthree\n" });
  const cache = worktreeOf(repo, "cache");
  repo.git("add", "b.txt");
  const screen = await openViewer(repo, NOTIFYING);
  const second = await openViewer(cache, NOTIFYING);
  await screen.press("sStaged\rj", "2 + two");
  screen.type("chalf a ");
  await screen.shows("half a");
  await submitPlan(cache, "Add a cache");
  await screen.shows("I shop · cache has a plan waiting");
  screen.type("thought");
  await screen.shows("half a thought");
  await screen.until(() => screen.output.includes("Lookover: 1 waiting"));
  await second.shows(READY);
  const told = () => (screen.output + second.output).split("is waiting: Add a cache").length - 1;
  await until(() => told() > 0);

  screen.type(KEYS.escape);
  await screen.shows("1 draft");
  screen.type(`I${KEYS.enter}`);
  await screen.shows(READY);
  screen.type(KEYS.tab);
  await screen.shows("only in cache");
  screen.type("I");
  await screen.shows("Inbox");
  screen.click("shop · main");
  await screen.shows(/Staged[\s\S]*two.*\n.*draft.*\n.*half a thought/);
  await screen.shows("new line 2");
  expect(told()).toBe(1);
});

test("a reply stays unread while it is out of view or covered", async () => {
  const repo = shop().write({ "0.txt": "top\n".repeat(200) });
  const screen = await openViewer(repo);
  await agentReplies(repo, "Far below.");
  await screen.shows("1 unread");
  screen.type("t");
  await screen.shows(/a\.txt:3.*unread/);
  expect((await threadsOf(repo))[0].replies).toMatchObject([{ unread: true }]);
  screen.type(KEYS.enter);
  await screen.hides("1 unread");
  expect((await threadsOf(repo))[0].replies[0].unread).toBeUndefined();
});

test("an open inbox is a place for a plan, unless it is narrowed to another repository", async () => {
  const repo = shop();
  const site = repositoryBeside(repo, "site");
  const advice = async (where) => (await where.run(["plan", "submit", "-", "--no-wait"], { input: "# Go" })).stderr;
  expect(await advice(repo)).toContain("lookover");
  const screen = new Viewer(repo, ["inbox", "--here"]);
  await screen.shows("this repository");
  expect([await advice(repo), await advice(site)]).toEqual(["", expect.stringContaining("lookover")]);
  await screen.shows("1 waiting in others");
  screen.process.kill("SIGKILL");
  await screen.process.exited;
  expect(await advice(repo)).toContain("lookover");
});

test("a worktree that is gone or hung does not open, and the inbox goes on", async () => {
  const repo = shop();
  const [gone, hung] = ["gone", "hung"].map((name) => worktreeOf(repo, name));
  for (const each of [gone, hung]) await submitPlan(each, "Go");
  const screen = new Viewer(repo, ["inbox"]);
  await screen.shows("2 waiting");
  const { pid } = await hung.json(["server", "status"]);
  process.kill(pid, "SIGSTOP");
  afterTest(() => process.kill(pid, "SIGCONT"));
  screen.type(`j${KEYS.enter}`);
  await screen.shows("lookover server stop");
  rmSync(gone.root, { recursive: true });
  screen.type(`k${KEYS.enter}`);
  await screen.shows("is gone");
});

test.if(process.platform === "linux")("switching between reviews leaves no connection or watcher behind", async () => {
  const repo = shop();
  const both = [repo, worktreeOf(repo, "other")];
  for (const [at, each] of both.entries()) await submitPlan(each.write({ "a.txt": `here is ${at}\n` }), "Go");
  const screen = new Viewer(repo, ["inbox"]);
  await screen.shows("2 waiting");
  async function switches(times: number): Promise<number> {
    for (let done = 0; done < times; done++) {
      screen.type("+");
      await screen.shows(READY);
      screen.type(KEYS.tab);
      await screen.shows(`here is ${done % 2}`);
      await screen.hides(READY);
    }
    await until(async () => (await repo.client().request("view/surfaces", {})).length === 0);
    return readdirSync(`/proc/${screen.process.pid}/fd`).length;
  }
  const before = await switches(2);
  expect(await switches(6)).toBe(before);
});

test.each(["well done", "\x1b[200~looks good\x1b[201~"])(
  "%j, typed into the inbox, approves nothing",
  async (words) => {
    const repo = shop();
    await submitPlan(repo, "Add a cache");
    const screen = new Viewer(repo, ["inbox"]);
    await screen.shows("1 waiting");
    screen.type(`${words}${KEYS.enter}`);
    await screen.shows("You have been typing");
    await screen.shows(READY);
    screen.type(KEYS.enter);
    await screen.shows("Nothing is decided yet");
    screen.type(KEYS.escape);
    await screen.shows("You have been typing");
    expect(await planStates(repo)).toEqual(["pending"]);
  },
);

test("a comment that cannot be kept, as its worktree is gone, can be left at the second try", async () => {
  const repo = shop();
  const gone = worktreeOf(repo, "gone").write({ "a.txt": "changed\n" });
  const screen = await openViewer(gone);
  screen.type("chalf");
  await screen.shows(/Comment on[\s\S]*half/);
  rmSync(gone.root, { recursive: true });
  await screen.shows(/reconnect|is gone|no longer/i);
  screen.type(" a thought");
  await screen.shows("half a thought");
  screen.type(KEYS.escape);
  await screen.shows("again leaves it unsaved");
  screen.type(KEYS.escape);
  await screen.hides("Comment on");
});
