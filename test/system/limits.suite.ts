// Each limit, far exceeded. The kernel ends a server that takes too much processor time, and its peak memory is checked.
import { expect, test } from "bun:test";
import { execFileSync } from "node:child_process";
import { readFileSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { LOOKOVER, numbered, Repo } from "../support/repo.ts";

const MIB = 2 ** 20;
const CPU_SECONDS = 30;
const PEAK_MIB = 600;

async function capped(repo: Repo, work: () => Promise<void>): Promise<void> {
  const { pid } = await repo.client().request("server/status", {});
  execFileSync("prlimit", ["--pid", String(pid), `--cpu=${CPU_SECONDS}`]);
  await work();
  expect((await repo.json(["server", "status"])).pid).toBe(pid);
  const peakKiB = Number(/^VmHWM:\s+(\d+)/m.exec(readFileSync(`/proc/${pid}/status`, "utf8"))?.[1]);
  expect(peakKiB / 1024).toBeLessThan(PEAK_MIB);
}

test("an untracked file of 8 GiB is skipped and listed", async () => {
  const repo = new Repo({ "a.txt": "a\n" }).write({ "huge.log": numbered(2000) });
  truncateSync(join(repo.root, "huge.log"), 8192 * MIB);
  await capped(repo, async () => {
    expect((await repo.json(["status"])).skipped).toEqual([
      { path: "huge.log", reason: expect.stringContaining("1 MiB") },
    ]);
    await repo.client().request("verdict/send", { verdict: "approve" });
    expect((await repo.json(["status", "--since-look"])).files).toEqual([]);
  });
});

test("untracked files past 20,000 are counted", async () => {
  const repo = new Repo({ "a.txt": "a\n" });
  repo.write(Object.fromEntries(Array.from({ length: 25_000 }, (_, n) => [`d${n % 100}/${n}.txt`, `${n}\n`])));
  await capped(repo, async () => {
    expect(await repo.json(["status"])).toMatchObject({ stats: { files: 20_000 }, unlisted: 5000 });
    expect((await repo.run(["status"])).stdout).toMatch(/5,?000/);
    expect(Buffer.byteLength((await repo.run(["context"])).stdout)).toBeLessThanOrEqual(8001);
  });
});

test("a patch of 60 MiB is listed, and not loaded unasked", async () => {
  const repo = new Repo({ "a.txt": "a\n" }).write({ "a.txt": `${"x".repeat(99)}\n`.repeat(0.6 * MIB) });
  await capped(repo, async () => {
    expect((await repo.json(["status"])).files).toMatchObject([{ path: "a.txt", deletions: 1 }]);
    expect(await repo.json(["file", "a.txt"])).toMatchObject({ tooLarge: true, blocks: [] });
    expect((await repo.run(["file", "a.txt"])).stdout).toContain("5 MiB");
  });
});

test.each([
  ["a comment", "comment add a.txt:1 -", "64 KiB"],
  ["a plan", "plan submit -", "1 MiB"],
  ["an import", "comment import -", "32 MiB"],
  ["a patch", "status --patch-file -", "32 MiB"],
])("%s that never ends is refused, with its limit", async (_, command, limit) => {
  const repo = new Repo({ "a.txt": "a\n" });
  await capped(repo, async () => {
    const child = Bun.spawn(["sh", "-c", `ulimit -t ${CPU_SECONDS}; yes | "$0" ${command}`, LOOKOVER], {
      cwd: repo.root,
      env: repo.env,
      stderr: "pipe",
    });
    expect(await child.stderr.text()).toContain(limit);
    expect(await child.exited).toBe(1);
    expect(child.resourceUsage()?.maxRSS).toBeLessThan(PEAK_MIB * MIB);
  });
});

test("a comment and a plan just under the message limit are refused by the server", async () => {
  const repo = new Repo({ "a.txt": "a\n" });
  const text = "word ".repeat(6 * MIB);
  await capped(repo, async () => {
    const client = repo.client();
    await expect(client.request("thread/add", { place: { path: "a.txt" }, body: text })).rejects.toThrow("64 KiB");
    await expect(client.request("plan/submit", { markdown: text })).rejects.toThrow("1 MiB");
  });
});
