// The state folder is a small tmpfs in a mount namespace of the test's own, which needs no privilege.
import { expect, test } from "bun:test";
import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Client } from "../../shared/client/client.ts";
import { afterTest } from "../support/cleanup.ts";
import { LOOKOVER, Repo } from "../support/repo.ts";
import { KEYS, Screen } from "../support/screen.ts";

async function smallDisk(repo: Repo) {
  const dir = repo.env.LOOKOVER_HOME;
  mkdirSync(dir);
  const mount = 'mount -t tmpfs -o size=2m state "$0" && echo mounted && exec cat';
  const holder = Bun.spawn(
    ["unshare", "--user", "--map-current-user", "--keep-caps", "--mount", "sh", "-c", mount, dir],
    {
      stdin: "pipe",
    },
  );
  afterTest(() => holder.kill());
  expect(new TextDecoder().decode((await holder.stdout.getReader().read()).value)).toBe("mounted\n");
  const enter = ["--target", String(holder.pid), "--user", "--mount", "--preserve-credentials"];
  const program = join(repo.dir, "lookover-on-the-disk");
  writeFileSync(program, `#!/bin/sh\nexec nsenter ${enter.join(" ")} --wd="$PWD" "${LOOKOVER}" "$@"\n`, {
    mode: 0o755,
  });
  const inside = (script: string) => execFileSync("nsenter", [...enter, "sh", "-c", script, dir], { stdio: "pipe" });
  const client = new Client({ root: repo.root, hello: { role: "user" }, program, env: repo.env });
  afterTest(() => client.close());
  return {
    program,
    client,
    fill: () => inside('cat /dev/zero >"$0/ballast" || true'),
    free: () => inside('rm "$0/ballast"'),
    remount: (mode: string) => inside(`mount -o remount,${mode} "$0"`),
  };
}

const changedRepo = () => new Repo({ "a.txt": "one\n" }).write({ "a.txt": "two\n" });
const add = (client: Client, body: string) => client.request("thread/add", { place: { path: "a.txt", line: 1 }, body });
const bodies = async (client: Client) => (await client.request("thread/list", {})).map((thread) => thread.body);

test("on a full disk a comment is refused with the cause, stays in its field, and is saved once there is room", async () => {
  const repo = changedRepo();
  const disk = await smallDisk(repo);
  const screen = new Screen(repo, [], { command: [disk.program] });
  await screen.shows("two");
  await add(disk.client, "before");
  await screen.shows("before");
  disk.fill();
  await expect(add(disk.client, "refused")).rejects.toThrow(/is full, so nothing was saved/);
  screen.type(`ctyped on a full disk${KEYS.enter}`);
  await screen.shows("is full");
  expect(screen.text()).toContain("typed on a full disk");
  expect(await bodies(disk.client)).toEqual(["before"]);

  disk.free();
  screen.type(KEYS.enter);
  await screen.until(async () => (await bodies(disk.client)).length === 2);
  await repo.killServer();
  expect((await bodies(disk.client)).sort()).toEqual(["before", "typed on a full disk"]);
});

test("text that the disk had no room for is never called a draft, and becomes one once there is room", async () => {
  const repo = changedRepo();
  const disk = await smallDisk(repo);
  const screen = new Screen(repo, [], { command: [disk.program] });
  await screen.shows("two");
  screen.type("c");
  await screen.shows("Markdown works here");
  disk.fill();
  // Esc in the kitty protocol. A bare one would be read as Alt with the space, if that came soon enough.
  screen.type("half typed\x1b[27u");
  await screen.shows("is full");
  screen.type(" on");
  await screen.shows("half typed on");

  disk.free();
  screen.type(KEYS.escape);
  await screen.shows("Kept as a draft");
  expect(await disk.client.request("draft/list", {})).toMatchObject([{ text: "half typed on" }]);
});

test("on a full disk the comments are still listed, also those whose file is rewritten meanwhile", async () => {
  const repo = changedRepo();
  const disk = await smallDisk(repo);
  await add(disk.client, "before");
  disk.fill();
  repo.write({ "a.txt": "quite another text\n" });
  expect(await disk.client.request("thread/list", {})).toMatchObject([{ body: "before", staleReason: "edited" }]);
  repo.commit();
  expect(await disk.client.request("thread/list", {})).toMatchObject([{ body: "before", staleReason: "left-diff" }]);
});

test("on a full disk an approval is refused, and the plan stays pending", async () => {
  const disk = await smallDisk(changedRepo());
  const { id, revision } = (await disk.client.request("plan/submit", { markdown: "# Plan" })).plan;
  const approve = () => disk.client.request("plan/decide", { id, revision, outcome: "approved" });
  disk.fill();
  await expect(approve()).rejects.toThrow(/is full/);
  expect((await disk.client.request("plan/get", { id })).state).toBe("pending");
  disk.free();
  expect((await approve()).state).toBe("approved");
});

test("a read-only state folder is named, and the review is whole once it can be written again", async () => {
  const repo = changedRepo();
  const disk = await smallDisk(repo);
  await add(disk.client, "before");
  await disk.client.request("draft/save", { id: "mine", text: "half typed" });
  await repo.stopServer();
  disk.remount("ro");
  await expect(add(disk.client, "refused")).rejects.toThrow(`cannot write to ${repo.places.stateDir}`);
  disk.remount("rw");
  await add(disk.client, "after");
  expect(await bodies(disk.client)).toEqual(["before", "after"]);
  expect((await disk.client.request("draft/list", {})).map((draft) => draft.text)).toEqual(["half typed"]);
});
