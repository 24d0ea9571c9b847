import { expect, test } from "bun:test";
import { execFileSync } from "node:child_process";
import { existsSync, renameSync, symlinkSync, unlinkSync } from "node:fs";
import { join } from "node:path";
import { PACKAGE_DIR } from "../../scripts/build-program.ts";
import { LOOKOVER } from "../support/repo.ts";
import type { Agent } from "./agent.ts";
import { codex } from "./clis/codex.ts";
import { gemini } from "./clis/gemini.ts";
import { opencode } from "./clis/opencode.ts";
import { pi } from "./clis/pi.ts";
import { PLAN, REVISED } from "./person.ts";
import { begin, expectWriting, submit, WRITE } from "./scenarios.ts";

const AGENTS: [string, Agent][] = [
  ["OpenCode 1", opencode(1)],
  ["OpenCode 2", opencode(2)],
  ["Codex", codex],
  ["Gemini CLI", gemini],
  ["Pi", pi],
];

const writing = (file: string) => ({ write: file, content: "written\n" });

test.each(AGENTS)("%s: a plan holds its own session and no other, also with Lookover uninstalled", async (_, agent) => {
  const person = await begin(agent);
  const { repo } = person;
  // Lookover is set up through a link to its package, and uninstalled by removing that.
  const link = join(repo.dir, "package");
  const lookover = join(link, "bin", "lookover");
  symlinkSync(PACKAGE_DIR, link);
  execFileSync(lookover, ["setup", agent.name, "--trust"], { cwd: repo.root, env: repo.env });
  repo.write({ "plan.md": PLAN });
  const planning = await agent.start(repo, { prompt: "plan" });
  await planning.request();
  const working = await agent.start(repo, { prompt: "work" });
  await working.request();

  // Codex's shell is a sandbox, which blocks the socket.
  const shell = `LOOKOVER_HOME=${repo.env.LOOKOVER_HOME} ${lookover} plan submit plan.md --no-wait`;
  await planning.does(agent === codex ? submit(PLAN) : { shell });
  expect(await planning.does(WRITE)).toContain("denied this edit");
  await working.does(writing("free.txt"));
  expect([person.sees("b.txt"), person.sees("free.txt")]).toEqual([false, true]);
  await person.decides("approved");
  await expectWriting(person, planning);

  // A review goes to the session that edited the commented file, though the other worked last.
  await person.client.request("thread/add", { place: { path: "free.txt", line: 1 }, body: "Why?" });
  await planning.does(submit(REVISED));
  const { sessions, to } = await person.client.request("verdict/preview", {});
  expect(sessions).toMatchObject([
    { title: "plan", state: "waiting" },
    { title: "work", state: "working", id: to },
  ]);

  unlinkSync(link);
  expect(await planning.does(writing("held.txt"))).toContain("Lookover cannot be run");
  await working.does(writing("still-free.txt"));
  await planning.finishes();
  await working.finishes();
  await (await agent.start(repo)).does(writing("new.txt"));
  // Hooks treat a resumed session like any other. A plugin is not even loaded now.
  if (["opencode", "pi"].includes(agent.name)) {
    await (await agent.start(repo, { resume: sessions[0].id })).does(writing("held.txt"));
  }
  expect(["held.txt", "still-free.txt", "new.txt"].filter((file) => person.sees(file))).toEqual([
    "still-free.txt",
    "new.txt",
  ]);
});

test("Pi stays held when its folder is renamed under it", async () => {
  const person = await begin(pi);
  const { repo } = person;
  repo.write({ "plan.md": PLAN });
  const run = await pi.start(repo, { prompt: "plan" });
  await run.request();
  await run.does({ shell: `LOOKOVER_HOME=${repo.env.LOOKOVER_HOME} ${LOOKOVER} plan submit plan.md --no-wait` });
  const moved = join(repo.dir, "moved");
  renameSync(repo.root, moved);
  expect(await run.does(writing(join(moved, "b.txt")))).toContain("denied this edit");
  expect(existsSync(join(moved, "b.txt"))).toBe(false);
  renameSync(moved, repo.root);
  await run.finishes();
});
