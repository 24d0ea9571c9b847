import { expect, test } from "bun:test";
import { symlinkSync, unlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { PACKAGE_DIR } from "../../scripts/build-program.ts";
import { hooksFile } from "../agents/released.ts";
import { Hooks, hookCommandIn } from "../hooks/support.ts";
import { LOOKOVER, Repo } from "../support/repo.ts";
import { Screen } from "../support/screen.ts";

const onPath = (repo: Repo) => ({ ...repo.env, PATH: `${dirname(LOOKOVER)}:${repo.env.PATH}` });

test("fish completes commands, flags and choices", () => {
  const env = onPath(new Repo());
  const offers = (typed: string) =>
    Bun.spawnSync(["fish", "-c", "lookover completions fish | source; complete -C $argv[1]", `lookover ${typed}`], {
      env,
    })
      .stdout.toString()
      .match(/^[^\t\n]+/gm);
  expect(offers("expo")).toEqual(["export"]);
  expect(offers("comment reo")).toEqual(["reopen"]);
  expect(offers("status --since")).toEqual(["--since-look", "--since-plan"]);
  expect(offers("comment add a.txt --side ")?.sort()).toEqual(["new", "old"]);
});

test("zsh completes commands, flags and choices", async () => {
  const repo = new Repo();
  const screen = new Screen(repo, [], { command: ["setsid", "--ctty", "--wait", "zsh", "-f"], env: onPath(repo) });
  screen.type("autoload compinit; compinit -u; source <(lookover completions zsh); PS1=$((6 * 7))'> '\r");
  await screen.shows("42>");
  screen.type("lookover comme\tad\ta.txt --sid\tol\t");
  await screen.shows("42> lookover comment add a.txt --side old");
});

test.each(["sh", "zsh", "fish"])("Codex's gate works where the user's shell is %s", async (shell) => {
  const repo = new Repo({ "a.txt": "a\n" });
  const link = join(repo.dir, "it's my $package");
  symlinkSync(PACKAGE_DIR, link);
  Bun.spawnSync([join(link, "bin", "lookover"), "setup", "codex"], { env: repo.env });
  async function edits(session: string) {
    const stdin = Buffer.from(new Hooks(repo, "codex", session).payload("PreToolUse", { tool_name: "apply_patch" }));
    const command = [shell, "-c", hookCommandIn(hooksFile(repo, "codex"), "PreToolUse")];
    const hook = Bun.spawn(command, { env: { ...repo.env, LOOKOVER_HOME: undefined }, stdin, stderr: "pipe" });
    return { code: await hook.exited, said: (await hook.stdout.text()) + (await hook.stderr.text()) };
  }
  expect(await edits("s1")).toEqual({ code: 0, said: "" });
  await repo.client().request("plan/submit", { markdown: "# Plan", session: { agent: "codex", id: "s1" } });
  expect(await edits("s1")).toEqual({ code: 0, said: expect.stringContaining("denied this edit") });
  unlinkSync(link);
  expect(await edits("s1")).toEqual({ code: 2, said: expect.stringContaining("Lookover cannot be run") });
  expect(await edits("s2")).toEqual({ code: 0, said: "" });
});
