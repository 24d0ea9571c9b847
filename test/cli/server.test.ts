import { expect, test } from "bun:test";
import { existsSync } from "node:fs";
import { dial } from "../../shared/client/socket.ts";
import { Repo } from "../support/repo.ts";
import { Screen } from "../support/screen.ts";

test("server status and stop never start one, and stop returns once it has gone", async () => {
  const repo = new Repo({});
  expect((await repo.run(["server", "stop"])).code).toBe(0);
  expect(await repo.json(["server", "status"])).toMatchObject({ running: false });
  await repo.json(["status"]);
  expect(await repo.json(["server", "status"])).toMatchObject({ running: true, pid: expect.any(Number) });
  expect((await repo.run(["server", "stop"])).code).toBe(0);
  expect(await dial(repo.places)).toBeUndefined();
});

test("reset removes everything stored for the worktree", async () => {
  const repo = new Repo({ "a.txt": "a\n" });
  await repo.json(["comment", "add", "a.txt:1", "x"]);
  expect(await new Screen(repo, ["reset"]).process.exited).toBe(0);
  expect(existsSync(repo.places.stateDir)).toBe(false);
  expect(await repo.json(["comment", "list"])).toEqual([]);
});

test("without LOOKOVER_HOME the state is under HOME, whatever the XDG variables say", async () => {
  const repo = new Repo({});
  const env = { LOOKOVER_HOME: undefined, XDG_STATE_HOME: repo.dir, XDG_RUNTIME_DIR: repo.dir, TMPDIR: repo.dir };
  const moved = await repo.json(["server", "status"], { env });
  expect(moved.stateDir).toStartWith(`${repo.home}/.local/state/lookover/`);
  expect(moved).toEqual(await repo.json(["server", "status"], { env: { LOOKOVER_HOME: undefined } }));
  expect(moved.socket).not.toBe(repo.places.socket);
});

test("a mistake in the configuration stops a command, and doctor gives the fix", async () => {
  const repo = new Repo({});
  expect((await repo.run(["doctor"])).code).toBe(0);
  repo.configure("require_plan = true\n");
  expect(await repo.run(["status"])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('did you mean "requirePlan"?'),
  });
  expect(await repo.run(["doctor"])).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('fix: did you mean "requirePlan"?'),
  });
});

test("doctor finds a mistake in the keys, which keeps the review from opening", async () => {
  const { code, stdout } = await new Repo().configure('[keys]\nnext_file = "z"\n').run(["doctor"]);
  expect(code).toBe(1);
  expect(stdout).toMatch(/FAULT configuration: keys\.next_file .*\n +fix: did you mean next-file\?/);
});
