// The inbox over many worktrees, and a terminal that goes back and forth between reviews.
import { readdirSync, readFileSync } from "node:fs";
import { Hooks } from "../hooks/support.ts";
import { agentReplies, shop, submitPlan, worktreeOf } from "../inbox/support.ts";
import { cleanUp } from "../support/cleanup.ts";
import { LOOKOVER } from "../support/repo.ts";
import { type Figures, median, printTable, repeated, shown } from "./figures.ts";
import { cpuMs } from "./processes.ts";
import { TimedScreen } from "./timed-screen.ts";
import { settle } from "./visit.ts";

const ACTIVE = 5;
const IDLE_MS = 5000;
/** Bun collects garbage every second for half a minute after any work, and then stops. */
const COLLECTING_MS = 35_000;
const AT_REST_MS = 30_000;
const SWITCHES = 200;

async function firstFrame(args: string[], cwd: string, env: Record<string, string>, sign: string) {
  const screen = new TimedScreen();
  return { screen, ms: await screen.msUntil(sign, () => screen.start([LOOKOVER, ...args], cwd, env)) };
}

async function cpuPercent(pid: number, ms: number): Promise<number> {
  const before = cpuMs(pid);
  await Bun.sleep(ms);
  return (100 * (cpuMs(pid) - before)) / ms;
}

async function measure(count: number, runs: number): Promise<Figures> {
  const repo = shop();
  const all = Array.from({ length: count }, (_, at) => worktreeOf(repo, `work-${at}`));
  for (const [at, each] of all.entries()) {
    await each.json(["status"]);
    await (at < ACTIVE ? new Hooks(each, "claude", `s${at}`).prompt() : each.stopServer());
  }
  await agentReplies(all[0], "Because.");
  const frames = await repeated(runs, async () => {
    const times = [];
    for (const [args, sign] of [
      [["inbox"], "unread reply"],
      [[], "only in work-1"],
    ]) {
      await settle();
      const { screen, ms } = await firstFrame(args, all[1].root, repo.env, sign);
      times.push(ms);
      await screen.close();
    }
    return times;
  });
  const { screen } = await firstFrame(["inbox"], repo.home, repo.env, "unread reply");
  const plans = await repeated(ACTIVE, (at) =>
    screen.msUntil(`Plan: Number ${at}`, () => submitPlan(all[at], `Number ${at}`)),
  );
  await settle();
  const justIdle = await cpuPercent(screen.pid, COLLECTING_MS);
  const atRest = await cpuPercent(screen.pid, AT_REST_MS);
  await screen.close();
  const servers = readdirSync(`/tmp/lookover-${process.getuid()}`).filter((name) =>
    all.some(({ places }) => places.socket.endsWith(name)),
  ).length;
  await cleanUp();
  const [inbox, review] = [0, 1].map((at) => median(frames.map((pair) => pair[at])));
  return { inbox, review, plan: median(plans), justIdle, atRest, servers };
}

async function switching(): Promise<string[][]> {
  const repo = shop();
  const both = ["one", "two"].map((name) => worktreeOf(repo, name));
  for (const each of both) {
    await each.json(["status"]);
    const agent = new Hooks(each, "claude", each.root.slice(-3));
    await agent.prompt();
    await agent.stop();
  }
  await settle();
  const { screen } = await firstFrame(["inbox"], repo.home, repo.env, "2 waiting");
  const rows: string[][] = [];
  for (let done = 1; done <= 2 * SWITCHES; done++) {
    await screen.msUntil(`only in ${done % 2 ? "one" : "two"}`, () => screen.type("+"));
    if (![20, SWITCHES, 2 * SWITCHES].includes(done)) continue;
    await Bun.sleep(IDLE_MS);
    const memory = /^RssAnon:\s+(\d+)/m.exec(readFileSync(`/proc/${screen.pid}/status`, "utf8"))[1] / 1024;
    rows.push([String(done), shown(memory), String(readdirSync(`/proc/${screen.pid}/fd`).length)]);
  }
  await screen.close();
  await cleanUp();
  return rows;
}

export async function measureInbox(runs: number): Promise<void> {
  const rows = [];
  for (const count of [50, 500]) rows.push([String(count), ...Object.values(await measure(count, runs)).map(shown)]);
  const header = [
    "Worktrees",
    "First frame, ms",
    "A review's, ms",
    "A new plan, ms",
    "CPU in the next 35 s, %",
    "Idle CPU after that, %",
    "Servers running",
  ];
  printTable(`The inbox, with ${ACTIVE} active worktrees`, header, rows);
  printTable(
    "Switching between two reviews",
    ["Switches", "The terminal's own memory, MiB", "Open descriptors"],
    await switching(),
  );
}
