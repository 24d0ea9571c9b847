import { expect, test } from "bun:test";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { shellCommand } from "../../shared/text/shell.ts";
import { afterTest } from "../support/cleanup.ts";
import { LOOKOVER, Repo } from "../support/repo.ts";
import { until } from "../support/wait.ts";
import { changedRepo, openViewer } from "../tui/viewer.ts";
import { startDisplay } from "./display.ts";

const awkwardRepo = () => new Repo({ "a.txt": "before\n" }, `it's "a" $folder`).write({ "a.txt": "changed code\n" });

test("in a terminal that drops OSC 52, a copy reaches the system's clipboard", async () => {
  const env = { DISPLAY: await startDisplay() };
  const screen = await openViewer(changedRepo(), { env });
  screen.type("jvjy");
  await screen.shows("Copied 2 lines.");
  const pasted = await Bun.$`xclip -selection clipboard -out`.env({ ...process.env, ...env }).text();
  expect(pasted).toBe("line 10 changed\nline 11");
});

test("in kitty, a plan opens a pane and leaves the keyboard, and `open` moves it there", async () => {
  const repo = awkwardRepo();
  writeFileSync(join(repo.dir, "plan.md"), "# A plan\n\nThe first step\n");
  const env = { ...repo.env, DISPLAY: await startDisplay(), LIBGL_ALWAYS_SOFTWARE: "1" };
  const address = `unix:${join(repo.dir, "kitty")}`;
  const settings = ["allow_remote_control=yes", "update_check_interval=0", "enabled_layouts=splits"];
  const size = ["remember_window_size=no", "initial_window_width=220c", "initial_window_height=45c", "font_size=8"];
  const options = [...settings, ...size].flatMap((setting) => ["-o", setting]);
  const kitty = Bun.spawn(["kitty", "--config", "NONE", "--listen-on", address, ...options, "sh"], {
    cwd: repo.root,
    env,
    stderr: "ignore",
  });
  afterTest(() => kitty.kill("SIGKILL"));
  const ask = (...args: string[]) => Bun.$`kitty @ --to ${address} ${args}`.env(env).quiet().nothrow().text();
  const run = (...args: string[]) => ask("send-text", "--match", "id:1", `${shellCommand([LOOKOVER, ...args])}\r`);
  const active = async () => JSON.parse(await ask("ls"))[0].tabs[0].windows.find((pane) => pane.is_active_window).id;
  await until(() => ask("ls"));

  await run("plan", "submit", "--no-wait", "../plan.md");
  await until(async () => (await ask("get-text", "--match", "id:2")).includes("The first step"));
  expect(await active()).toBe(1);
  await run("open");
  await until(async () => (await active()) === 2);
});

// Neither terminal runs on Linux. This holds only that the pane's command is an argument, and survives as one.
test.each([
  ["iTerm2", { TERM_PROGRAM: "iTerm.app", ITERM_SESSION_ID: "w0t0p0:ID" }],
  ["Ghostty", { TERM_PROGRAM: "ghostty" }],
])("in %s, the folder's name never becomes part of the AppleScript", async (name, variables) => {
  const repo = awkwardRepo();
  const calls = join(repo.dir, "calls");
  writeFileSync(join(repo.dir, "osascript"), `#!/bin/sh\nprintf '%s\\0' "$@" >${calls}\n`, { mode: 0o755 });
  const { stdout } = await repo.run(["open"], { env: { ...variables, PATH: `${repo.dir}:${repo.env.PATH}` } });
  expect(stdout).toMatch(new RegExp(`Opened the review in an? ${name} pane`));
  const [, script, ...args] = readFileSync(calls, "utf8").split("\0").slice(0, -1);
  expect(script).not.toContain("folder");
  expect(await Bun.$`sh -c ${`${args.at(-1)} status`}`.env(repo.env).text()).toContain("a.txt");
});

test("the GitHub workflow passes actionlint", () => {
  const { exitCode, stdout } = Bun.spawnSync(["actionlint", ".github/workflows/ci.yml"]);
  expect({ exitCode, said: stdout.toString() }).toEqual({ exitCode: 0, said: "" });
});
