import { describe, expect, test } from "bun:test";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { shellCommand } from "../../shared/text/shell.ts";
import { afterTest } from "../support/cleanup.ts";
import { LOOKOVER, Repo } from "../support/repo.ts";
import { Screen } from "../support/screen.ts";

const SIZE = { cols: 220, rows: 45 };
const SHELL_ENV = { SHELL: "/bin/sh", PS1: "ready> " };

function inTmux(repo: Repo): Screen {
  const tmux = ["tmux", "-S", join(repo.dir, "tmux"), "-f", "/dev/null"];
  afterTest(() => Bun.spawnSync([...tmux, "kill-server"]));
  return new Screen(repo, [], { size: SIZE, env: SHELL_ENV, command: [...tmux, "new-session", "sh"] });
}

function inZellij(repo: Repo): Screen {
  const config = join(repo.home, ".config/zellij");
  mkdirSync(config, { recursive: true });
  writeFileSync(
    join(config, "config.kdl"),
    "show_startup_tips false\nshow_release_notes false\nsession_serialization false\n",
  );
  const env = { ...SHELL_ENV, ZELLIJ_SOCKET_DIR: join(repo.dir, "zellij"), TMPDIR: repo.dir };
  afterTest(() => Bun.spawnSync(["zellij", "kill-session", "review"], { env: { ...repo.env, ...env } }));
  return new Screen(repo, [], {
    size: SIZE,
    env,
    command: ["setsid", "--ctty", "--wait", "zellij", "--session", "review"],
  });
}

async function shell(start: (repo: Repo) => Screen) {
  const repo = new Repo({ "a.txt": "before\n" }, "a folder; with $igns").write({ "a.txt": "changed code\n" });
  const screen = start(repo);
  await screen.shows("ready>");
  return { repo, screen, run: (...args: string[]) => screen.type(`${shellCommand([LOOKOVER, ...args])}\r`) };
}

describe.each([
  ["tmux", inTmux],
  ["Zellij", inZellij],
])("in %s", (name, start) => {
  test("`open` opens a pane that has the keyboard, and closes with the review", async () => {
    const { screen, run } = await shell(start);
    run("open");
    await screen.shows("changed code");
    await screen.shows(`Opened the review in a ${name} pane`);
    screen.type("q");
    await screen.hides("changed code");
  });

  test("a plan with no surface opens a pane, and leaves the keyboard where it was", async () => {
    const { repo, screen, run } = await shell(start);
    writeFileSync(join(repo.dir, "plan.md"), "# A plan\n\nThe first step\n");
    run("plan", "submit", "--no-wait", "../plan.md");
    await screen.shows("The first step");
    await screen.until(() => screen.text().split("ready>").length > 2);
    screen.type("echo $((6 * 7))typed\r");
    await screen.shows("42typed");
    expect(await repo.json(["plan", "list"])).toMatchObject([{ state: "pending" }]);
  });
});

test("in tmux, `open` gives the keyboard to a review that is in another pane", async () => {
  const { repo, screen, run } = await shell(inTmux);
  writeFileSync(join(repo.dir, "plan.md"), "# A plan\n");
  run("plan", "submit", "--no-wait", "../plan.md");
  await screen.shows("Enter approve");
  await screen.until(() => screen.text().split("ready>").length > 2);
  const reviewStart = screen
    .lines()
    .find((line) => line.includes("Lookover"))
    .indexOf("Lookover");
  run("open");
  await screen.shows("The review is open in a terminal");
  // The shell's caret leaves the left pane along with the keyboard.
  await screen.until(() => screen.terminal.buffer.active.cursorX >= reviewStart - 2);
  screen.type("\r");
  await screen.shows("Plan approved.");
});
