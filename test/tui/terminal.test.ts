import { expect, test } from "bun:test";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { PACKAGE_DIR } from "../../scripts/build-program.ts";
import { LOOKOVER, Repo } from "../support/repo.ts";
import { KEYS, WIDE } from "../support/screen.ts";
import { changedRepo, openViewer, threadsOf, Viewer } from "./viewer.ts";

function isRestored(screen) {
  return screen.until(() => {
    const { buffer, modes } = screen.terminal;
    return buffer.active.type === "normal" && modes.mouseTrackingMode === "none" && !modes.bracketedPasteMode;
  });
}

test("escape sequences and bidi controls in code, paths and comments show as marks", async () => {
  const path = "a\x1b[31m\u202e.txt";
  const repo = new Repo({}).write({ [path]: "code \x1b]0;title\x07 \u2066 end\n" });
  await repo.agent("bot\x1b[2J").request("thread/add", { place: { path, line: 1 }, body: "said \x1b[2J\u202e it" });
  const screen = await openViewer(repo);
  for (const text of ["a␛[31m‹U+202E›.txt", "code ␛]0;title␇ ‹U+2066› end", "said ␛[2J‹U+202E› it", "bot␛[2J"]) {
    await screen.shows(text);
  }
  expect(screen.output).not.toMatch(/[\u202e\u2066]|\]0;title\p{Cc}/u);
});

test("wide characters and tabs line up, and are cut between graphemes", async () => {
  const lines = ["abcdefgh|", "日本語字|", "\t\t|", "e\u0301\tab\t|", `x${"字".repeat(100)}`];
  const repo = new Repo({}).write({ "a.txt": `${lines.join("\r\n")}\r\n` });
  await repo.agent().request("thread/add", { place: { path: "a.txt", line: 5 }, body: "日本語 and\ttabs\n\nplain" });
  const screen = await openViewer(repo);
  await screen.shows("plain");
  const columnsOf = (character) =>
    screen.lines().flatMap((_, y) => {
      const line = screen.terminal.buffer.active.getLine(y);
      const x = Array.from({ length: WIDE.cols }, (_, at) => line.getCell(at).getChars()).lastIndexOf(character);
      return x < 0 || y > 20 ? [] : x;
    });
  expect(columnsOf("|")).toEqual(Array(4).fill(columnsOf("|")[0]));
  expect(columnsOf("│")).toEqual(Array(3).fill(columnsOf("╮")[0]));
  expect(columnsOf("…")).toEqual([WIDE.cols - 1]);
  expect(screen.has("␍")).toBe(false);
});

test("emoji take two columns, and a cut never splits one", async () => {
  const family = "👩‍👩‍👧";
  const repo = new Repo({}).write({ "a.txt": `abcd|\n🙂🙂|\n${family.repeat(100)}\nx${family.repeat(100)}\n` });
  await repo.agent().request("thread/add", { place: { path: "a.txt", line: 2 }, body: "🙂 fine" });
  const screen = await openViewer(repo);
  await screen.shows("fine");
  const columnOf = (text, character) => {
    const line = screen.terminal.buffer.active.getLine(screen.rowOf(text));
    return Array.from({ length: WIDE.cols }, (_, x) => line.getCell(x).getChars()).lastIndexOf(character);
  };
  expect(columnOf("🙂", "|")).toBe(columnOf("abcd", "|"));
  expect(columnOf("fine", "│")).toBe(columnOf("╮", "╮"));
  // The emulator measures a joined emoji by its parts, so this reads what it was sent.
  expect(screen.output).toContain(family);
  expect(screen.output.replaceAll(family, "")).not.toMatch(/👩|👧|\u200d/u);
});

test("keys typed before the first frame all count, and a paste is text", async () => {
  const repo = changedRepo();
  const screen = new Viewer(repo);
  screen.type("nnjjcearly\r");
  await screen.shows("1 comment");
  screen.type(`${KEYS.paste("qqq")}${"j".repeat(101)}c${KEYS.paste("one\r\nq two\rthree")}\r`);
  await screen.shows("2 comments");
  expect(await threadsOf(repo)).toMatchObject([
    { path: "c/new.txt", line: 3, body: "early" },
    { path: "c/new.txt", line: 103, body: "one\nq two\nthree" },
  ]);
});

test.each(["SIGHUP", "SIGTERM", "SIGINT"])("%s restores the terminal and ends the program", async (signal) => {
  const screen = await openViewer(changedRepo());
  screen.process.kill(signal);
  await screen.process.exited;
  await isRestored(screen);
});

test("a crash restores the terminal, says why, and ends the program", async () => {
  const repo = changedRepo();
  await repo.json(["status"]);
  const fault = join(repo.dir, "fault.ts");
  writeFileSync(fault, 'process.on("SIGUSR2", () => setImmediate(() => { throw new Error("out of the blue"); }));');
  const command = [process.execPath, "--preload", fault, join(PACKAGE_DIR, "cli/main.ts")];
  const screen = await openViewer(repo, { command });
  screen.process.kill("SIGUSR2");
  expect(await screen.process.exited).toBe(1);
  await isRestored(screen);
  await screen.shows("lookover: out of the blue");
});

test("the program ends when its terminal is closed", async () => {
  const screen = await openViewer(changedRepo());
  screen.process.terminal.close();
  await screen.until(() => screen.process.exitCode !== null || screen.process.signalCode !== null);
});

test("Ctrl-Z gives the shell its terminal, and fg brings the review back", async () => {
  const screen = new Viewer(changedRepo(), [], { command: ["bash", "--norc", "-i"], env: { PS1: "ready> " } });
  await screen.shows("ready>");
  screen.type(`${LOOKOVER}\r`);
  await screen.cursorIs("10 - line 10");
  screen.type(KEYS.ctrl("z"));
  await screen.shows(/Stopped[\s\S]*ready>/);
  expect(screen.terminal.modes.mouseTrackingMode).toBe("none");
  screen.type("fg\r");
  await screen.cursorIs("10 - line 10");
  await screen.press("j", "10 + line 10 changed");
  screen.type("q");
  await screen.hides("line 10");
});

test("a resize to 20x5 and back keeps the cursor and the text being typed", async () => {
  const screen = await openViewer(changedRepo());
  await screen.press("l60\r", "60 + line 60 changed");
  screen.resize({ cols: 20, rows: 5 });
  await screen.cursorIs(/^60 \+ line 60 ?…/);
  screen.type("ctiny");
  await screen.shows("tiny");
  screen.resize(WIDE);
  await screen.shows(/line 60 changed.*\n.*Comment on line 60.*\n.*tiny/);
});

test("a piped patch is reviewed, with keys from the terminal, and can be returned to from other scopes", async () => {
  const repo = changedRepo();
  const patch = join(repo.dir, "change.patch");
  writeFileSync(patch, repo.git("diff"));
  const command = ["sh", "-c", `cat "$1" | "$0" --patch-file -`, LOOKOVER, patch];
  const screen = await openViewer(repo, { command });
  expect(screen.lines()[0]).toMatch(/patch.*2 files/i);
  await screen.press("n", "6 + bee 6");
  screen.type("cfrom a patch\r");
  await screen.shows(/bee 6[\s\S]*from a patch[\s\S]*1 comment/);
  for (const [keys, scope] of [
    ["L", /last look/],
    ["L", /patch.*2 files/i],
    ["sunstaged\r", /unstaged/i],
    ["spatch\r", /patch.*2 files/i],
  ]) {
    screen.type(keys);
    await screen.until(() => scope.test(screen.lines()[0]));
  }
  screen.type("q");
  expect(await screen.process.exited).toBe(0);
});

test("a mistake in the keys, or an unknown revision, is one line on a restored terminal", async () => {
  const unknown = new Viewer(changedRepo(), ["--commit", "nowhere"]);
  expect(await unknown.process.exited).toBe(1);
  await isRestored(unknown);
  await unknown.shows(/lookover: .*nowhere/);
  const clash = new Viewer(changedRepo().configure('[keys]\nreload = "j"\n'));
  expect(await clash.process.exited).toBe(1);
  await clash.shows('keys.reload in the configuration takes "j", which is also the key of down');
});
