import { describe, expect, test } from "bun:test";
import { Repo } from "../support/repo.ts";
import { COMPACT, KEYS, WIDE } from "../support/screen.ts";
import { changedRepo, openViewer, reworded, SIZES, threadsOf } from "./viewer.ts";

describe.each(SIZES)("in a %s terminal", (_, size) => {
  test("the five areas show, and every moving key works", async () => {
    const repo = changedRepo().write({ "blob.bin": "\0\0" });
    const screen = await openViewer(repo, { size });
    await screen.cursorIs("10 - line 10");
    expect(screen.lines()[0]).toMatch(/orking tree.*3 files \+304 -3.*1 .*skipped/);
    for (const entry of [/M a\.txt +\+3 -3/, /M b\.txt +\+1/, /\? c\/new\.txt +\+300/]) await screen.shows(entry);
    expect(screen.lines().at(-2)).toContain(size === WIDE ? "]/[ diff block" : "]/[ block");
    expect(screen.lines().at(-1)).toMatch(/\/repo .*0 comments/);

    await screen.press("j", "10 + line 10 changed");
    await screen.press(KEYS.down, "11 11 line 11");
    await screen.press("k", "10 + line 10 changed");
    await screen.press(KEYS.up, "10 - line 10");
    await screen.press("G", "153 153 line 153");
    await screen.press("g", "7 7 line 7");
    await screen.press("]", /block 2\/3/);
    await screen.press("}", /block 3\/3/);
    await screen.press("[", /block 2\/3/);
    await screen.press("{", /block 1\/3/);
    await screen.press("l60\r", "60 + line 60 changed");
    await screen.press("l-150\r", "150 - line 150");
    await screen.press("l100\r", "100 100 line 100");
    screen.type("l999\r");
    await screen.shows("a.txt has no new line 999: its new side has 200 lines");

    await screen.press("n", "6 + bee 6");
    await screen.press(KEYS.right, "1 + new 1");
    const lineNow = () => Number(/^\d+/.exec(screen.cursor()));
    for (const [down, up] of [
      [KEYS.pageDown, KEYS.pageUp],
      [KEYS.ctrl("d"), KEYS.ctrl("u")],
    ]) {
      await screen.press("l100\r", "100 + new 100");
      screen.type(down);
      await screen.until(() => lineNow() > 100 + size.rows / 2 && lineNow() < 100 + size.rows);
      await screen.press(up, "100 + new 100");
    }
    await screen.press("p", "6 + bee 6");
    await screen.press(KEYS.left, "100 100 line 100");
    await screen.press("G]", /block 1\/1/);
    await screen.shows("bee 6");
  });

  test("c comments on a new line, an old line or a diff block, r reloads, and q and Esc leave", async () => {
    const repo = changedRepo();
    const screen = await openViewer(repo, { size });
    screen.type("con the old\rl10\rcon the new\r]con the block\r");
    await screen.shows("3 comments");
    expect(await threadsOf(repo)).toMatchObject([
      { body: "on the old", side: "old", line: 10 },
      { body: "on the new", side: "new", line: 10 },
      { body: "on the block", block: 2 },
    ]);
    repo.write({ "a.txt": reworded(10, 60, 61, 150) });
    screen.type("r");
    await screen.shows("Reloaded.");
    await screen.shows("line 61 changed");
    screen.type("q");
    expect(await screen.process.exited).toBe(0);

    const again = await openViewer(repo, { size });
    await again.cursorIs(/block 2\/3|^57 57/);
    again.type(KEYS.escape);
    expect(await again.process.exited).toBe(0);
  });
});

test("a compact terminal scrolls the file list away with the diff, and keeps the file's name", async () => {
  const screen = await openViewer(changedRepo(), { size: COMPACT });
  expect(screen.rowOf("c/new.txt")).toBeLessThan(screen.rowOf("line 7"));
  await screen.press("G", "153 153 line 153");
  expect(screen.has("c/new.txt")).toBe(false);
  expect(screen.lines()[1]).toContain("a.txt");
  screen.type("g");
  await screen.shows("c/new.txt");
});

test("a clean worktree says so, and the first edit shows by itself", async () => {
  const repo = new Repo({ "a.txt": "one\n" });
  const screen = await openViewer(repo);
  await screen.shows("No changes in the working tree");
  repo.write({ "a.txt": "two\n" });
  await screen.cursorIs("1 - one");
});

test("the configuration remaps keys, and the key bar follows", async () => {
  const repo = changedRepo().configure('[keys]\nnext-file = "ctrl+n"\nresolve = "z"\nreopen = "z"\n');
  const screen = await openViewer(repo);
  await screen.shows("Ctrl-N/p file");
  await screen.press("nj", "10 + line 10 changed");
  await screen.press(KEYS.ctrl("n"), "6 + bee 6");
});

test.each(["changes", "diff", "review-changes"])("`lookover %s` opens the review", async (name) => {
  const screen = await openViewer(changedRepo(), {}, [name]);
  await screen.press("j", "10 + line 10 changed");
});

test("the configuration chooses the theme, the layout and wrapping, and can leave the mouse to the terminal", async () => {
  const repo = new Repo({ "a.txt": "short\n" }).write({ "a.txt": `${"long ".repeat(30)}finish\n` });
  const screen = await openViewer(
    repo.configure('theme = "light"\nlayout = "side-by-side"\nwrap = true\nmouse = false\n'),
  );
  await screen.shows(/1 - short.*1 \+ long[\s\S]*finish/);
  expect(screen.cell("short").getBgColor() & 0xff).toBeGreaterThan(0x80);
  expect(screen.terminal.modes.mouseTrackingMode).toBe("none");
});
