import { expect, test } from "bun:test";
import { chmodSync } from "node:fs";
import { join } from "node:path";
import { numbered, Repo } from "../support/repo.ts";
import { COMPACT, KEYS } from "../support/screen.ts";
import { changedRepo, openViewer, reworded, threadsOf } from "./viewer.ts";

function codeRepo() {
  const code = (limit) => `/* one\ntwo\nthree\nfour\nfive\nreturn inside */\nconst limit = ${limit};\n`;
  return new Repo({ "a.ts": code("compute(first)") }).write({ "a.ts": code("compute(second)") });
}

test("code has syntax colours, also inside a comment that starts in a fold, and changed words are marked", async () => {
  const screen = await openViewer(codeRepo());
  const colour = (text) => screen.cell(text).getFgColor();
  expect(new Set([colour("const"), colour("compute"), colour("return")]).size).toBe(3);
  expect(colour("return")).toBe(colour("four"));
  const row = screen.cell("compute(second)").getBgColor();
  expect(screen.cell("second").getBgColor()).not.toBe(row);
  expect(screen.cell("second", "second".length).getBgColor()).toBe(row);
});

test("colours follow the terminal's background, T switches them, and NO_COLOR leaves none", async () => {
  const repo = codeRepo();
  const isLight = (screen) => (screen.cell("four").getBgColor() & 0xff) > 0x80;
  const light = await openViewer(repo, { background: "light" });
  await light.until(() => isLight(light));
  light.type("T");
  await light.until(() => !isLight(light));
  expect(isLight(await openViewer(repo))).toBe(false);
  const plain = await openViewer(repo, { env: { NO_COLOR: "1" } });
  expect(plain.output).not.toMatch(/[[;]48;[25];/);
  for (const text of ["Lookover", "const", "four"]) expect(plain.cell(text).isFgDefault()).toBeTruthy();
  expect(plain.cell("first").isUnderline() || plain.cell("first").isInverse()).toBeTruthy();
  expect(plain.cell("second").isUnderline()).toBeTruthy();
});

test("side by side pairs a line with its replacement, and either side is commented", async () => {
  const repo = changedRepo();
  const screen = await openViewer(repo);
  screen.type("|");
  await screen.shows(/10 - line 10 +.?\s*10 \+ line 10 changed/);
  screen.type("l60\rcright\rocleft\r");
  await screen.shows("2 comments");
  expect(screen.find("│ left").x).toBeLessThan(screen.find("│ right").x);
  expect((await threadsOf(repo)).map(({ body, side, line }) => `${body} ${side} ${line}`).sort()).toEqual([
    "left old 60",
    "right new 60",
  ]);
  await screen.press("|", "60 - line 60");
});

test("Enter shows more of a fold from both ends, and a shows the whole file", async () => {
  const screen = await openViewer(changedRepo());
  await screen.press("]", /43 unchanged lines/);
  await screen.press("\r", /23 unchanged lines/);
  await screen.shows(/23 +23 +line 23 *\n.*unchanged.*\n.*47 +47 +line 47/);
  await screen.press("aG", "200 200 line 200");
  await screen.press("a", "153 153 line 153");
});

test.each([" ", "'"])("W hides changes of whitespace, which the header and a mark with %j say", async (key) => {
  const repo = new Repo({ "a.txt": numbered(200) }).write({ "a.txt": reworded(100).replace("line 5\n", "  line 5\n") });
  const screen = await openViewer(repo);
  await screen.shows("block 1/2");
  screen.type("W");
  await screen.shows(/whitespace hidden[\s\S]*block 1\/1/);
  expect(screen.has("line 5")).toBe(false);
  screen.type(key);
  await screen.shows(/0\/1 viewed[\s\S]*Changes of whitespace are hidden here/);
  screen.type(" ");
  await screen.shows("1/1 viewed");
});

test.each([
  ["above", "G", 10, "150 changed"],
  ["below", "", 190, "60 changed"],
])("a change that arrives %s the screen is shown before its file is marked viewed", async (_, keys, line, sign) => {
  const read = [40, 60, 80, 100, 120, 150];
  const repo = new Repo({ "a.txt": numbered(200) }).write({ "a.txt": reworded(...read) });
  const screen = await openViewer(repo, { size: COMPACT });
  screen.type(keys);
  await screen.shows(sign);
  repo.write({ "a.txt": reworded(...read, line) });
  await screen.shows(/block \d\/7/);
  screen.type(" ");
  await screen.shows(new RegExp(`line ${line} changed[\\s\\S]*Not marked yet`));
  expect((await repo.client().request("review/snapshot", {})).files[0].viewed).toBeFalsy();
  screen.type(" ");
  await screen.shows("You have viewed every file");
});

test("a change that arrives on the screen is marked viewed at the first press", async () => {
  const repo = new Repo({ "a.txt": numbered(200) }).write({ "a.txt": reworded(10) });
  const screen = await openViewer(repo);
  repo.write({ "a.txt": reworded(10, 20) });
  await screen.shows("line 20 changed");
  screen.type(" ");
  await screen.shows("You have viewed every file");
});

test("a search goes through the files and round, and Esc drops it without leaving", async () => {
  const screen = await openViewer(changedRepo());
  await screen.press("/E 6\r/e 6\r", "60 - line 60");
  await screen.press("l63\r.", "6 + bee 6");
  await screen.press(",", "63 63 line 63");
  await screen.press("/new 299\r", "299 + new 299");
  await screen.press("/150 ch\r", "150 + line 150 changed");
  screen.type("/absent\r");
  await screen.shows("No match for “absent”");
  screen.type(KEYS.escape);
  await screen.hides("previous match");
  await screen.press("g", "7 7 line 7");
});

test("a long line is cut with a mark, scrolls sideways and wraps", async () => {
  const screen = await openViewer(new Repo({}).write({ "a.txt": `start ${"middle ".repeat(30)}finish\n` }));
  await screen.shows(/start middle.*…/);
  screen.type(">".repeat(20));
  await screen.shows(/1 \+ ….*finish/);
  screen.type("w");
  await screen.shows(/1 \+ start.*\n.*finish/);
});

test("files without lines to show say what changed, and a lock file is folded until Enter", async () => {
  const repo = new Repo({ "a.bin": "\0a", "b.sh": "true\n", "c.txt": "end\n", "package-lock.json": "{}\n" });
  repo.write({ "a.bin": "\0b", "c.txt": "end", "d.txt": "", "package-lock.json": '{"locked":1}\n' });
  chmodSync(join(repo.root, "b.sh"), 0o755);
  const screen = await openViewer(repo);
  for (const note of [/binary file/i, /mode|executable/, /no newline/, /empty/, /generated file/]) {
    await screen.shows(note);
  }
  expect(screen.has("locked")).toBe(false);
  screen.type("nnnn\r");
  await screen.shows("locked");
});

test("Space marks files viewed until they change, and L shows only what changed since", async () => {
  const repo = changedRepo();
  const screen = await openViewer(repo);
  await screen.press(" ", "6 + bee 6");
  await screen.shows(/1\/3 viewed[\s\S]*✓ a\.txt/);
  screen.type("  ");
  await screen.shows("You have viewed every file");
  repo.write({ "a.txt": reworded(10, 60, 100, 150) });
  await screen.shows("2/3 viewed");
  screen.type("L");
  await screen.shows(/last look.*1 file \+1 -1[\s\S]*line 100 changed/);
  expect(screen.has("line 60 changed")).toBe(false);
  screen.type("L");
  await screen.shows(/orking tree.*3 files/);
});

test("the file list holds the plan against the diff, and after a commit the header offers since the plan", async () => {
  const repo = new Repo({ "a.txt": "a\n", "b.txt": "b\n", "c.txt": "c\n" });
  const person = repo.client();
  const { plan } = await person.request("plan/submit", { markdown: "# Tidy\n\nChange `a.txt` and `b.txt`.\n" });
  await person.request("plan/decide", { id: plan.id, revision: plan.revision, outcome: "approved" });
  const screen = await openViewer(repo);
  repo.write({ "a.txt": "planned\n", "c.txt": "unplanned\n" });
  await screen.shows(/a\.txt +\+1 -1 ◆[\s\S]*c\.txt +\+1 -1 ▲[\s\S]*1 not changed yet.*\n +b\.txt/);
  repo.commit();
  await screen.shows(/HEAD moved.*0?\n[\s\S]*No changes in the working tree/);
  screen.type("D");
  await screen.shows(/ince the plan.*2 files/);
});

test("the mouse picks files and lines, opens folds, selects a range, scrolls and presses keys", async () => {
  const repo = changedRepo();
  const screen = await openViewer(repo);
  screen.click("43 unchanged");
  await screen.shows("line 23");
  const [from, to] = [screen.find("line 11"), screen.find("line 13")];
  screen.mouse(0, from);
  screen.mouse(32, to);
  screen.mouse(0, to, "m");
  await screen.shows("new lines 11-13");
  screen.click("c comment");
  screen.type("dragged\r");
  await screen.shows("1 comment");
  expect(await threadsOf(repo)).toMatchObject([{ line: 11, endLine: 13 }]);
  screen.click("c/new.txt");
  await screen.cursorIs("1 + new 1");
  for (let turn = 0; turn < 30; turn++) screen.mouse(65, from);
  await screen.shows("new 120");
  screen.click("new 120");
  await screen.cursorIs("120 + new 120");
});

test("a long path is cut on the left at a folder, and b hides the list", async () => {
  const path = "packages/some-long-package-name/source/hooks/adapter.ts";
  const screen = await openViewer(new Repo({}).write({ [path]: "code\n" }));
  await screen.shows(/^▌\? …\/source\/hooks\/adapter\.ts +\+1/m);
  screen.type("b");
  await screen.hides("Files");
  expect(screen.lines()[1]).toStartWith(` ? ${path}`);
});

test("a commit's subject gets all the room that a narrow header has left", async () => {
  const repo = changedRepo().commit("Reword three lines of the first file, and add many more to the others");
  const screen = await openViewer(repo, { size: COMPACT }, ["--commit", "HEAD"]);
  expect(screen.lines()[0]).toMatch(/^ Commit \w+ Reword three lines of the first file.*… {2}3 files *$/);
});
