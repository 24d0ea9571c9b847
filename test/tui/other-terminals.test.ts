// "Other terminals" of the hard cases. The clipboard and upgrades need more of the machine: see test/system.
import { expect, test } from "bun:test";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Repo } from "../support/repo.ts";
import { KEYS, Screen } from "../support/screen.ts";
import { changedRepo, openViewer } from "./viewer.ts";

test.each([
  ["dark", { added: 22, removed: 52 }],
  ["light", { added: 194, removed: 224 }],
] as const)(
  "with 256 colours on a %s terminal, added rows are green and removed ones red",
  async (background, wanted) => {
    const repo = new Repo({ "a.txt": "1\n2\n3\nold\n4\n" }).write({ "a.txt": "0\n1\n2\n3\n4\nnew\n" });
    const screen = new Screen(repo, [], { background, size: { cols: 80, rows: 24 }, env: { COLORTERM: undefined } });
    const behind = (text: string) => {
      const row = screen.lines().findIndex((line) => line.includes(` ${text}`));
      return screen.terminal.buffer.active.getLine(row)?.getCell(70).getBgColor();
    };
    await screen.until(() => behind("new") === wanted.added && behind("old") === wanted.removed);
    expect(screen.output).not.toContain("48;2;");
  },
);

test("Ctrl and a key of a Cyrillic layout act as the Latin key in its place, and the letter alone is typed", async () => {
  const screen = await openViewer(changedRepo());
  screen.type("c\x1b[1089::99ulovo\x1b[1086::106;5uещё");
  await screen.shows(/сlovo.*\n.*ещё/);
  screen.type("\x1b[1089::99;5u");
  expect(await screen.process.exited).toBe(0);
});

test.each([
  ["code", "code", "--wait"],
  ["code --wait", "code", "--wait"],
  ["code -w", "code", "-w"],
  ["'DIR/Visual Studio/cursor' -n", "Visual Studio/cursor", "--wait"],
  ["subl", "subl", "--wait"],
  ["gvim", "gvim", "--nofork"],
])("EDITOR=%s is told to wait, so the edit arrives", async (command, file, flag) => {
  const repo = changedRepo();
  mkdirSync(join(repo.dir, "Visual Studio"));
  // Like the real ones, it is back before anything is typed unless it has the flag, once.
  const script = `#!/bin/sh\nfor file; do :; done\n[ "$(printf '%s\\n' "$@" | grep -c -e '^-w$' -e '^--wait$' -e '^${flag}$')" = 1 ] || exit 0\necho "from the window" >"\${file%%:*}"\n`;
  writeFileSync(join(repo.dir, file), script, { mode: 0o755 });
  const env = { EDITOR: command.replace("DIR", repo.dir), PATH: `${repo.dir}:${repo.env.PATH}` };
  const screen = await openViewer(repo, { env });
  screen.type(`c${KEYS.ctrl("o")}`);
  await screen.shows("from the window");
});

test.skipIf(process.platform === "darwin")(
  "a tracked file whose name is not UTF-8 is not called untracked",
  async () => {
    const repo = new Repo({ "a.txt": "one\n" });
    const file = Buffer.concat([Buffer.from(`${repo.root}/caf`), Buffer.of(0xe9)]);
    writeFileSync(file, "one\n");
    repo.commit().write({ "a.txt": "two\n" });
    writeFileSync(file, "two\n");
    const screen = new Screen(repo);
    await screen.shows("1 file skipped");
    expect(screen.text()).not.toContain("untracked");
    expect((await repo.run(["status"])).stdout).toContain("skipped: its name is not valid UTF-8");
  },
);

test("where nothing confirms a copy, the message does not claim it", async () => {
  const screen = await openViewer(changedRepo(), { env: { SSH_CONNECTION: "far away" } });
  screen.type("y");
  await screen.shows("Copied 1 line, if this terminal lets programs set the clipboard.");
});
