import { expect, test } from "bun:test";
import { readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { compile } from "../../scripts/build-program.ts";
import { runningProcess } from "../../shared/system/processes.ts";
import { RELEASE } from "../../shared/wire.ts";
import { numbered, Repo } from "../support/repo.ts";
import { Screen } from "../support/screen.ts";
import { until } from "../support/wait.ts";
import { scaled } from "./size.ts";

const RACERS = 50;
const RACES = scaled(10, 2);

function serversOf(repo: Repo): number[] {
  const isServer = (pid: number): boolean => {
    try {
      return readFileSync(`/proc/${pid}/cmdline`, "utf8").endsWith(`\0server\0run\0${repo.root}\0`);
    } catch {
      return false;
    }
  };
  return readdirSync("/proc").map(Number).filter(isServer);
}

test(`of ${RACERS} clients that race to start the server over a leftover socket, one serves them all`, async () => {
  const repo = new Repo({ "a.txt": numbered(RACERS) });
  for (let race = 1; race <= RACES; race++) {
    const clients = Array.from({ length: RACERS }, () => repo.client());
    await Promise.all(
      clients.map((client, index) =>
        client.request("thread/add", { place: { path: "a.txt", line: index + 1 }, body: `race ${race}` }),
      ),
    );
    const pids = new Set(clients.map((client) => client.welcome?.pid));
    expect(pids.size).toBe(1);
    await until(() => serversOf(repo).length === 1);
    expect(serversOf(repo)).toEqual([...pids]);
    expect(await clients[0].request("thread/list", {})).toHaveLength(race * RACERS);
    for (const client of clients) client.close();
    await repo.killServer();
  }
});

test("a newer client replaces an older server once, and the older client carries on with it", async () => {
  const repo = new Repo({ "a.txt": "one\n" }).write({ "a.txt": "two\n" });
  const older = join(repo.dir, "older");
  const release = { contents: JSON.stringify({ version: "0.0.1" }), loader: "json" } as const;
  const ourManifest = new RegExp(`^${RegExp.escape(join(import.meta.dir, "../../package.json"))}$`);
  await compile(older, [{ name: "older", setup: (build) => build.onLoad({ filter: ourManifest }, () => release) }]);
  const screen = new Screen(repo, [], { command: [older] });
  await screen.shows("two");
  expect((await repo.json(["server", "status"])).release).toBe("0.0.1");

  await repo.json(["comment", "add", "a.txt:1", "from the newer"]);
  const server = await repo.json(["server", "status"]);
  expect(server.release).toBe(RELEASE);
  await screen.shows("from the newer");
  for (let turn = 0; turn < scaled(20, 3); turn++) {
    const added = Bun.spawn([older, "comment", "add", "a.txt:1", "older"], { cwd: repo.root, env: repo.env });
    expect(await added.exited).toBe(0);
    expect(await repo.json(["comment", "list"])).toHaveLength(turn + 2);
  }
  expect(serversOf(repo)).toEqual([server.pid]);
});

test("when the worktree is deleted, the terminal says so and its server ends", async () => {
  const repo = new Repo({ "a.txt": "one\n" }).write({ "a.txt": "two\n" });
  const screen = new Screen(repo);
  await screen.shows("two");
  const { pid } = await repo.json(["server", "status"]);
  rmSync(repo.root, { recursive: true });
  await screen.shows(/no longer exists|was deleted|does not exist/);
  screen.type("q");
  await screen.process.exited;
  await until(() => !runningProcess(pid));
  expect(serversOf(repo)).toEqual([]);
});
