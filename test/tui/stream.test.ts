import { expect, test } from "bun:test";
import { numbered, Repo } from "../support/repo.ts";
import { COMPACT, KEYS } from "../support/screen.ts";
import { changedRepo, openViewer, SIZES, threadsOf } from "./viewer.ts";

const viewedIn = async (repo) =>
  (await repo.client().request("review/snapshot", {})).files.filter(({ viewed }) => viewed).map(({ path }) => path);

function treeRepo() {
  const paths = ["src/a.ts", "src/deep/b.ts", "src/deep/c.ts", "test/a.test.ts", "test/b.test.ts", "z.ts"];
  return new Repo({}).write(Object.fromEntries(paths.map((path) => [path, numbered(60, `in ${path}`)])));
}

test.each(SIZES)(
  "in a %s terminal lines, pages and the wheel go from file to file, under its title",
  async (_, size) => {
    const repo = changedRepo();
    const screen = await openViewer(repo, { size });
    await screen.press("Gjj", /block 1\/1/);
    await screen.shows(/line 153[\s\S]*M b\.txt/);
    await screen.press("kk", "153 153 line 153");
    await screen.press(`n${KEYS.pageDown}`, "6 + bee 6");
    await screen.press(KEYS.pageDown, /\+ new \d+$/);
    await screen.press("l100\r", "100 + new 100");
    expect(screen.lines()[1]).toContain("? c/new.txt");
    await screen.press(`g${KEYS.pageUp}${KEYS.pageUp}`, /^(\d+ ){1,2}(. )?line \d+|block \d\/3/);

    screen.type("g");
    for (let turn = 0; turn < 40; turn++) screen.mouse(65, { x: size.cols - 5, y: 10 });
    await screen.cursorIs(/\+ new [789]\d$/);
    for (let turn = 0; turn < 50; turn++) screen.mouse(64, { x: size.cols - 5, y: 10 });
    await screen.shows("line 10 changed");
    screen.click("line 10 changed");
    screen.type(`Gv${"j".repeat(8)}cstays in its file\r`);
    await screen.shows("1 comment");
    expect(await threadsOf(repo)).toMatchObject([{ path: "a.txt", line: 153 }]);
  },
);

test("the next file is live on the screen, a click goes into it, and a change above it does not move the cursor's line", async () => {
  const repo = changedRepo();
  const screen = await openViewer(repo);
  await screen.shows("bee 6");
  repo.write({ "b.txt": `${numbered(5, "bee")}buzz\n` });
  await screen.shows("buzz");
  screen.click("buzz");
  await screen.cursorIs("6 + buzz");
  const row = screen.rowOf("buzz");
  repo.write({ "a.txt": repo.read("a.txt").replace("line 152\n", "more\nand more\n") });
  await screen.shows("and more");
  expect(screen.rowOf("buzz")).toBe(row);
  screen.type("con the second\r");
  await screen.shows("1 comment");
  expect(await threadsOf(repo)).toMatchObject([{ path: "b.txt", quote: ["buzz"] }]);
});

test("folders fold, and one is marked viewed only after a warning if its files were not shown", async () => {
  const repo = treeRepo();
  const screen = await openViewer(repo);
  await screen.shows(/▾ src\/.*\n▌ {2}\? a\.ts.*\n {3}▾ deep\/.*\n {5}\? b\.ts/);
  await screen.press("nz", "1 + in test/a.test.ts 1");
  await screen.shows(/2 files hidden \(\+120 -0\)[\s\S]*▸ deep\/ +2 files/);
  screen.type("Bh ");
  await screen.shows("1 file here not shown yet");
  expect(await viewedIn(repo)).toEqual([]);
  screen.type(" ");
  await screen.shows("2/6 viewed");
  expect(await viewedIn(repo)).toEqual(["test/a.test.ts", "test/b.test.ts"]);
  screen.type("k\r");
  await screen.hides("hidden");
  await screen.press("jj\r", "1 + in src/deep/c.ts 1");
});

test("the stream is narrowed by path, to what is unviewed and to threads, and what is hidden is counted", async () => {
  const repo = treeRepo();
  await repo.agent().request("thread/add", { place: { path: "z.ts", line: 1 }, body: "look" });
  const screen = await openViewer(repo, { size: COMPACT });
  await screen.press("Fdeep *.test.ts !b.\r", "1 + in src/deep/c.ts 1");
  await screen.shows(/4 (files )?hidden/);
  await screen.press("U ", "1 + in test/a.test.ts 1");
  await screen.shows(/5 (files )?hidden/);
  screen.type(" ");
  await screen.shows(/6 changed files hidden[\s\S]*4 hidden files not viewed yet/);
  await screen.press("Z#", "1 + in z.ts 1");
  await screen.press("fsrc/a.ts\r", "1 + in src/a.ts 1");
  await screen.shows(/4 (files )?hidden/);
  screen.type("ZB");
  await screen.shows("▾ deep/");
  expect(screen.has("hidden")).toBe(false);
});

test("a file that only reaches into the screen is not called seen, and one diff block can be marked", async () => {
  const repo = changedRepo().write({ "b.txt": numbered(100, "bee") });
  const screen = await openViewer(repo);
  await screen.shows("bee 6");
  await screen.press("'", /block 2\/3/);
  await screen.shows(/✓ viewed +diff block 1\/3/);
  expect(await viewedIn(repo)).toEqual([]);
  screen.type("S");
  await screen.shows("2 files not seen");
  screen.type("\rL");
  await screen.shows(/last look.* 2 files/);
});

test("prose wraps between words, and rendered Markdown keeps its changes and takes comments on its lines", async () => {
  const page = (cell) =>
    `# Title\n\n${"many words ".repeat(12)}**finish**\n\n| a | b |\n| - | - |\n| one | ${cell} |\n`;
  const repo = new Repo({ "a.md": page("two") }).write({ "a.md": page("three").replace("Title", "Heading") });
  const screen = await openViewer(repo, { size: COMPACT });
  await screen.shows(/(many|words) *\n +(many|words).*\n.*\*\*finish\*\*/);
  screen.type("bM");
  await screen.shows(/1 \+ Heading[\s\S]* finish[\s\S]*6 +6 +─+┼─+ *\n +7 +- one │ two *\n +7 \+ one │ three/);
  screen.type("l7\rcin the table\r");
  await screen.shows(/one │ three.*\n.*\n.*in the table/);
  expect(await threadsOf(repo)).toMatchObject([{ line: 7, quote: ["| one | three |"] }]);
});

test("a change past the screen's edge is said in words", async () => {
  const line = (end) => `${"call(); ".repeat(30)}${end}\n`;
  const screen = await openViewer(new Repo({ "a.ts": line("safe") }).write({ "a.ts": line("risky") }));
  await screen.shows(/\+ call.*… changed further right/);
  screen.type(">".repeat(20));
  await screen.shows("risky");
  expect(screen.has("further right")).toBe(false);
});

test("a file that is saved or deleted beside a comment being typed says so, and catches up afterwards", async () => {
  const letters = (value) => Object.fromEntries([..."abcd"].map((name) => [`${name}.js`, `let ${name} = ${value}\n`]));
  const repo = new Repo(letters(1)).write(letters(2));
  const screen = await openViewer(repo);
  await screen.shows("let d = 2");
  screen.type("jcwhy");
  await screen.shows("why");
  repo.write({ "b.js": "let b = 3\n" }).git("rm", "-qf", "c.js");
  await screen.shows(/b\.js +out of date while you type[\s\S]*c\.js +out of date while you type/);
  expect(screen.text().match(/out of date/g)).toHaveLength(2);
  screen.type("\r");
  await screen.shows(/let b = 3[\s\S]*D c\.js +-1/);
  expect(screen.text()).not.toContain("out of date");
});
