import { expect, test } from "bun:test";
import { chmodSync, existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { serverProcess } from "../../shared/client/server-process.ts";
import { pidFile } from "../../shared/places.ts";
import { afterTest } from "../support/cleanup.ts";
import { LOOKOVER, Repo } from "../support/repo.ts";
import { until } from "../support/wait.ts";

async function reviewed() {
  const repo = new Repo({ "a.txt": "a\n" }).write({ "a.txt": "b\n" });
  await repo.json(["comment", "add", "a.txt:1", "kept"]);
  const { pid } = await serverProcess(repo.places);
  afterTest(() => repo.run(["server", "stop"]));
  return { repo, pid };
}

const bodies = async (repo) => (await repo.json(["comment", "list"])).map(({ body }) => body);
const ADVICE = expect.stringContaining("lookover server stop");

function clean({ places }) {
  for (const file of [places.socket, places.lock]) rmSync(file);
}

function hasEnded(pid) {
  const state = Bun.spawnSync(["ps", "-o", "stat=", "-p", String(pid)]).stdout.toString();
  return /^\s*(Z|$)/.test(state);
}

test("a suspended server is reported, lets an agent without a plan edit, and is ended by stop", async () => {
  const { repo, pid } = await reviewed();
  process.kill(pid, "SIGSTOP");
  const edit = { session_id: "s", cwd: repo.root, hook_event_name: "PreToolUse", tool_name: "Edit", tool_input: {} };
  const [health, doctor, status, hook] = await Promise.all([
    repo.json(["server", "status"]),
    repo.run(["doctor"]),
    repo.run(["status"]),
    repo.run(["hook", "claude"], { input: JSON.stringify(edit) }),
  ]);
  expect(health).toMatchObject({ running: true, answering: false, pid });
  expect(doctor).toMatchObject({ code: 1, stdout: ADVICE });
  expect(status).toMatchObject({ code: 1, stderr: ADVICE });
  expect(hook).toMatchObject({ code: 0, stdout: expect.not.stringContaining("deny") });
  expect(await repo.run(["server", "stop"])).toMatchObject({ code: 0, stdout: "Stopped\n" });
  await until(() => hasEnded(pid));
  expect(await bodies(repo)).toEqual(["kept"]);
});

test("while git hangs, doctor says so, and stop ends the server and that git", async () => {
  const repo = new Repo({ "a.txt": "a\n" });
  const hanging = join(repo.dir, "hanging");
  const script = `#!/bin/sh\ncase " $* " in *" status "*) echo $$ >${hanging}; exec sleep 100;; esac\nexec ${Bun.which("git")} "$@"\n`;
  writeFileSync(join(repo.home, "git"), script);
  chmodSync(join(repo.home, "git"), 0o755);
  const doctor = await repo.run(["doctor"], { env: { PATH: `${repo.home}:${repo.env.PATH}` } });
  expect(doctor).toMatchObject({ code: 1, stdout: expect.stringContaining("whether `git status` hangs") });
  const git = await until(() => existsSync(hanging) && Number(readFileSync(hanging, "utf8")));
  expect(await repo.json(["server", "status"])).toMatchObject({ running: true });
  expect((await repo.run(["server", "stop"])).code).toBe(0);
  await until(() => hasEnded(git));
});

test("when a cleaner removes the socket and the lock, the old server ends before the next begins", async () => {
  const { repo, pid } = await reviewed();
  const view = repo.client({ role: "user", surface: "editor" });
  await view.connect();
  clean(repo);
  expect(await bodies(repo)).toEqual(["kept"]);
  await until(() => hasEnded(pid));
  expect((await view.request("server/status", {})).pid).toBe((await repo.json(["server", "status"])).pid);
});

test("no second server starts beside a suspended one whose socket and lock are gone", async () => {
  const { repo, pid } = await reviewed();
  process.kill(pid, "SIGSTOP");
  clean(repo);
  expect(await Bun.spawn([LOOKOVER, "server", "run", repo.root], { env: repo.env }).exited).toBe(0);
  expect(await repo.run(["comment", "list"])).toMatchObject({ code: 1, stderr: ADVICE });
  expect((await repo.run(["server", "stop"])).stdout).toBe("Stopped\n");
  expect(await bodies(repo)).toEqual(["kept"]);
});

test("stop spares another program that has been given a dead server's process id", async () => {
  const { repo } = await reviewed();
  await repo.stopServer();
  const other = Bun.spawn(["sleep", "100"]);
  afterTest(() => other.kill());
  writeFileSync(pidFile(repo.places.stateDir), String(other.pid));
  expect((await repo.run(["server", "stop"])).stdout).toBe("Not running\n");
  expect(hasEnded(other.pid)).toBe(false);
});
