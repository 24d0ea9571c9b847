import { expect, test } from "bun:test";
import { chmodSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { numbered } from "../support/repo.ts";
import { KEYS } from "../support/screen.ts";
import { until } from "../support/wait.ts";
import { changedRepo, openViewer, reworded, SIZES, threadsOf } from "./viewer.ts";

const add = (client, line, body, path = "a.txt") => client.request("thread/add", { place: { path, line }, body });

test.each(SIZES)(
  "in a %s terminal a thread is answered, edited, resolved, deleted and brought back",
  async (_, size) => {
    const repo = changedRepo();
    const screen = await openViewer(repo, { size });
    screen.type("jcWhy **this**?\r");
    await screen.shows("not delivered yet");
    expect(screen.rowOf("Why this?")).toBe(screen.rowOf("line 10 changed") + 2);

    const agent = repo.agent("codex");
    const { receipt } = await agent.request("context/get", { session: { agent: "codex" } });
    await agent.request("context/delivered", { receipt });
    await screen.shows("delivered to codex");
    await agent.request("thread/reply", { id: (await threadsOf(repo))[0].id, body: "It was wrong." });
    await screen.shows(/codex agent[\s\S]*It was wrong\./);

    screen.type("j\rThanks\re a lot\r");
    await screen.shows("Thanks a lot");
    screen.type("d");
    await screen.shows("Deleted the reply");
    screen.type("u");
    await screen.shows("Thanks a lot");
    screen.type("Kx");
    await screen.shows(/✓ resolved.*Why/);
    expect(screen.has("It was wrong.")).toBe(false);
    screen.type("x");
    await screen.shows("It was wrong.");
    screen.type("d");
    await screen.shows("Deleted the comment");
    expect(await threadsOf(repo)).toEqual([]);
    screen.type("u");
    await screen.shows("Why this?");
    expect((await threadsOf(repo))[0].replies.map((reply) => reply.body)).toEqual(["It was wrong.", "Thanks a lot"]);
  },
);

test("a range, a whole file and a suggestion are commented", async () => {
  const repo = changedRepo();
  const screen = await openViewer(repo);
  screen.type("l12\rvkkkkcupwards\rCthe file\r");
  screen.type(`l60\rc${KEYS.ctrl("s")}${KEYS.ctrl("e")} twice\r`);
  await screen.shows(/Suggestion[\s\S]*- line 60 changed[\s\S]*\+ line 60 changed twice/);
  expect(await threadsOf(repo)).toMatchObject([
    { body: "the file", quote: [] },
    { body: "upwards", side: "new", line: 9, endLine: 12 },
    { body: "```suggestion\nline 60 changed twice\n```", line: 60 },
  ]);
});

test.each(SIZES)(
  "in a %s terminal a save keeps the cursor on its code, and a rewording shows was and now",
  async (_, size) => {
    const repo = changedRepo().write({ "a.txt": reworded(10, 60, 150) + numbered(50, "below") });
    const screen = await openViewer(repo, { size });
    await screen.press("l60\rcreword this\r", "60 + line 60 changed");
    await screen.shows("not delivered yet");
    const row = screen.rowOf("line 60 changed");
    repo.write({ "a.txt": numbered(30, "above") + repo.read("a.txt") });
    await screen.cursorIs("90 + line 60 changed");
    expect(screen.rowOf("line 60 changed")).toBe(row);
    expect(screen.rowOf("reword this")).toBe(row + 2);
    repo.write({ "a.txt": repo.read("a.txt").replace("line 60 changed", "line 60 improved") });
    await screen.shows(/stale: edited[\s\S]*reword this[\s\S]*was line 60 changed[\s\S]*now line 60 improved/);
    await screen.shows("1 stale");
  },
);

test("a comment lands on the code that was on the screen, though the file changes during the typing", async () => {
  const repo = changedRepo();
  const screen = await openViewer(repo);
  screen.type("l60\rchalf");
  await screen.shows("Comment on line 60");
  repo.write({ "a.txt": numbered(7, "above") + reworded(10, 60, 150) });
  await screen.shows("the file has changed");
  screen.type(" and half\r");
  await screen.cursorIs("67 + line 60 changed");
  expect(await threadsOf(repo)).toMatchObject([{ body: "half and half", line: 67, quote: ["line 60 changed"] }]);
});

test("half-typed text survives Esc, Ctrl-C and a kill, and still lands on its code", async () => {
  const repo = changedRepo();
  const first = await openViewer(repo);
  first.type("l60\rcone");
  await first.shows("│ one");
  first.type(KEYS.escape);
  await first.shows("Kept as a draft");
  first.type("J\r two");
  await first.shows("one two");
  first.type(KEYS.ctrl("c"));
  await first.process.exited;

  const second = await openViewer(repo);
  await second.shows("1 draft");
  second.type("J\r three");
  const person = repo.client();
  await second.until(async () => (await person.request("draft/list", {}))[0].text === "one two three");
  second.process.kill("SIGKILL");
  await repo.killServer();
  repo.write({ "a.txt": numbered(2, "above") + reworded(10, 60, 150) });

  const third = await openViewer(repo);
  await third.shows("one two three");
  third.type("J\r\r");
  await third.shows("1 comment");
  expect(await threadsOf(repo)).toMatchObject([{ body: "one two three", line: 62 }]);
  expect(third.has("draft")).toBe(false);
});

test("a comment over the limit is refused, and stays in its card", async () => {
  const repo = changedRepo();
  const screen = await openViewer(repo);
  screen.type(`c${KEYS.paste(`${"many words\n".repeat(7000)}the end`)}\r`);
  await screen.shows("over the limit of 64 KiB");
  await screen.shows("│ the end");
  expect(await threadsOf(repo)).toEqual([]);
});

test("a fold opens around a comment, files without changes join the list, and J and K visit each", async () => {
  const repo = changedRepo();
  const screen = await openViewer(repo);
  await add(repo.agent(), 30, "in the fold");
  await screen.shows(/line 27[\s\S]*line 30[\s\S]*in the fold[\s\S]*line 33/);
  await add(repo.agent(), 4, "no change here", "same.txt");
  await screen.shows(/same\.txt +●1/);
  screen.type("JJ");
  await screen.shows(/same 4[\s\S]*no change here/);
  screen.type("J");
  await screen.shows("in the fold");
  screen.type("K");
  await screen.shows("no change here");
});

test("the cursor comes back after a stash or an emptied file, and follows a rename", async () => {
  const repo = changedRepo();
  const screen = await openViewer(repo);
  await screen.press("l60\r", "60 + line 60 changed");
  repo.git("stash");
  await screen.cursorIs("1 + new 1");
  repo.git("stash", "pop");
  await screen.cursorIs("60 + line 60 changed");
  repo.write({ "a.txt": "" });
  await screen.shows("-200");
  repo.write({ "a.txt": reworded(10, 60, 150) });
  await screen.cursorIs("60 + line 60 changed");
  renameSync(join(repo.root, "a.txt"), join(repo.root, "z.txt"));
  await screen.shows("a.txt → z.txt");
  await screen.cursorIs("60 + line 60 changed");
});

test("the agent sees the selection and moves the cursor, but not during typing", async () => {
  const repo = changedRepo();
  const screen = await openViewer(repo);
  const agent = repo.agent();
  screen.type("l60\r");
  await screen.until(async () => (await agent.request("view/selection", {}))?.line === 60);
  expect(await agent.request("view/selection", {})).toMatchObject({ path: "a.txt", block: 2, side: "new" });
  await agent.request("view/navigate", { path: "c/new.txt", line: 200 });
  await screen.cursorIs("200 + new 200");
  screen.type("ctyping");
  await screen.shows("│ typing");
  await screen.until(async () => !(await agent.request("view/navigate", { path: "b.txt" })).moved);
  screen.type("\r");
  await screen.shows("1 comment");
  await screen.cursorIs("200 + new 200");
});

test("an agent's clearing is announced, and the view outlives its server", async () => {
  const repo = changedRepo();
  const screen = await openViewer(repo);
  screen.type("jcmine\r");
  await screen.shows("1 comment");
  await repo.killServer();
  const agent = repo.agent("codex");
  const { receipt } = await agent.request("context/get", { session: { agent: "codex" } });
  await agent.request("context/delivered", { receipt });
  await screen.shows("delivered to codex");
  await agent.request("thread/clear", {});
  await screen.shows(/codex cleared/);
  screen.type("u");
  await screen.shows("│ mine");
  repo.write({ "a.txt": reworded(10, 11) });
  await screen.shows("line 11 changed");
});

test("$EDITOR opens the file at the cursor's line, and writes a comment", async () => {
  const repo = changedRepo();
  const editor = join(repo.dir, "editor");
  writeFileSync(editor, '#!/bin/sh\nfor file; do :; done\necho "edited at $1" | cut -c1-13 >>"$file"\n');
  chmodSync(editor, 0o755);
  const screen = await openViewer(repo, { env: { EDITOR: editor } });
  screen.type("l60\rE");
  await screen.shows("edited at +60");
  screen.type(`c${KEYS.ctrl("o")}`);
  await screen.shows("│ edited at /");
});

test("a plan that arrives while $EDITOR has the terminal changes the title once it is back", async () => {
  const repo = changedRepo();
  const editor = join(repo.dir, "editor");
  writeFileSync(editor, "#!/bin/sh\necho in the editor\nread -r _\n");
  chmodSync(editor, 0o755);
  const screen = await openViewer(repo, { env: { EDITOR: editor } });
  await screen.until(() => screen.output.includes("]0;Lookover"));
  screen.type("E");
  await screen.shows("in the editor");
  const before = screen.output.length;
  await repo.agent("codex").request("plan/submit", { markdown: "# Meanwhile" });
  await until(async () => (await repo.json(["inbox"]))[0]?.waitingPlans === 1);
  expect(screen.output.slice(before)).toBe("");
  screen.type("\r");
  await screen.until(() => screen.output.includes("]0;Lookover: 1 waiting", before));
});

test("y copies lines, and Y the review", async () => {
  const screen = await openViewer(changedRepo());
  const copied = () => [...screen.output.matchAll(/\]52;c;([\w+/=]+)/g)].map(([, text]) => atob(text));
  screen.type("jvjy");
  await screen.shows("Copied 2 lines");
  screen.type("cworth a look\rY");
  await screen.shows("Copied 1 comment");
  expect(copied()).toEqual(["line 10 changed\nline 11", expect.stringMatching(/a\.txt:11[\s\S]*> worth a look/)]);
});

test("a suggestion is a diff in the thread list too, and one that was left as it came says so", async () => {
  const screen = await openViewer(changedRepo());
  screen.type(`jcshorter${KEYS.ctrl("s")}${KEYS.ctrl("e")}!\rl60\rc${KEYS.ctrl("s")}\r`);
  await screen.shows("2 comments");
  await screen.shows("changes nothing");
  expect(
    screen
      .text()
      .match(/Suggestion[^│]*/g)
      .map((label) => label.trim()),
  ).toEqual(["Suggestion", "Suggestion · changes nothing"]);
  screen.type("t");
  await screen.shows(/a\.txt:10 +shorter \[suggestion\][\s\S]*-line 10 changed.*\n.*\+line 10 changed!/);
});
