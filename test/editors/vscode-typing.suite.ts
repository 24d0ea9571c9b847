import { expect, test } from "bun:test";
import { renameSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { numbered, Repo } from "../support/repo.ts";
import { Workbench } from "./vscode/workbench.ts";

const BEFORE = numbered(14);
const AFTER = BEFORE.replace("line 1\n", "fresh 1\n");

/** A window on a.txt's diff, with b.txt changed too. */
async function reviewing() {
  const repo = new Repo({ "a.txt": BEFORE, "b.txt": "old b\n" }).write({ "a.txt": AFTER, "b.txt": "new b\n" });
  const code = await Workbench.open(repo);
  const person = repo.client();
  const threads = () => person.request("thread/list", { includeArchived: true });
  await code.status("Review").click();
  await code.line("fresh 1").waitFor();
  return {
    repo,
    code,
    person,
    threads,
    keyboard: code.page.keyboard,
    agent: repo.agent(),
    posted: (body: string) => code.until(async () => (await threads()).find((thread) => thread.body === body)),
    drafted: (text: string) =>
      code.until(async () => (await person.request("draft/list", {})).some((draft) => draft.text === text)),
  };
}

test("a box keeps the keyboard and its code while the agent saves, replies and resolves", async () => {
  const { repo, code, keyboard, agent, threads, posted, drafted } = await reviewing();

  await code.startComment("line 10");
  await keyboard.type("about ten");
  await drafted("about ten");
  await code.row("Changes", "b.txt").click();
  await code.line("new b").waitFor();
  let text = `one\ntwo\nthree\n${AFTER}`;
  repo.write({ "a.txt": text });
  await code.row("Threads", /about ten.*draft · a\.txt:13/).waitFor();
  await code.row("Changes", "a.txt").click();
  await code.threadIsUnder("New comment on: line 10", "line 10");
  await code
    .newBox()
    .locator(".monaco-editor", { hasText: /about.ten/ })
    .click();
  await Promise.all([keyboard.press("Control+Enter"), keyboard.press("Control+Enter")]);
  const { id, ...first } = await posted("about ten");
  expect(first).toMatchObject({ line: 13, quote: ["line 10"], stale: false });

  const thread = code.thread(/Line \d+.*about ten/s);
  await code.startReply(thread);
  await keyboard.type("one ");
  text = `above\n${text}`;
  repo.write({ "a.txt": text });
  await code.row("Threads", /a\.txt:14 · /).waitFor();
  await keyboard.type("two ", { delay: 150 });
  await agent.request("thread/reply", { id, body: "Done." });
  await agent.request("thread/resolve", { id, resolved: true });
  await code.row("Threads", "Resolved").waitFor();
  await keyboard.type("three", { delay: 150 });
  await code.screenshot("reply");
  await Promise.all([keyboard.press("Control+Enter"), keyboard.press("Control+Enter")]);
  await code.until(async () => (await threads())[0].replies.at(-1).body === "one two three");

  await code.startComment("line 5");
  await keyboard.type("about ");
  await code.thread("New comment on: line 5").waitFor();
  text = `first\nsecond\n${text.replace("line 7\n", "seven\n")}`;
  repo.write({ "a.txt": text });
  await code.row("Threads", /draft · a\.txt:11/).waitFor();
  await keyboard.type("five", { delay: 250 });
  await code.screenshot("swept");
  await keyboard.press("Control+Enter");
  expect(await posted("about five")).toMatchObject({ line: 11, quote: ["line 5"], stale: false });
  await code.threadIsUnder("about five", "line 5");

  expect((await threads()).map(({ body, replies }) => [body, ...replies.map((reply) => reply.body)])).toEqual([
    ["about five"],
    ["about ten", "Done.", "one two three"],
  ]);
  expect(repo.read("a.txt")).toBe(text);
  expect(await code.page.locator(".tab.dirty").count()).toBe(0);
});

test("a change that arrives out of sight is shown before its file is marked viewed", async () => {
  const { repo, code, person, keyboard } = await reviewing();
  const isViewed = async () => (await person.request("review/snapshot", {})).files[0].viewed === true;
  await code.line("fresh 1").click();
  repo.write({ "a.txt": `${AFTER}${numbered(200, "late")}` });
  await code.row("Changes", /a\.txt.*\+201/).waitFor();
  await code.line("late 1").waitFor();
  await keyboard.press("Control+Alt+m");
  await code.page.getByText("changed out of sight").waitFor();
  expect(await isViewed()).toBe(false);
  await keyboard.press("Control+Alt+m");
  await code.until(isViewed);
});

test("half-typed text outlasts a reload, a rename, Esc and a killed server", async () => {
  const { repo, code, person, keyboard, threads, posted, drafted } = await reviewing();
  /** VS Code sometimes brings a box back by itself. Otherwise the draft is shown, and a click takes it up. */
  async function takeUp(words: RegExp): Promise<void> {
    const thread = code.thread(words);
    const box = thread.locator(".comment-form .monaco-editor:visible", { hasText: words });
    await thread.waitFor();
    if (!(await box.isVisible())) await code.startReply(thread);
    await thread.getByText("not posted").waitFor({ state: "detached" });
    await box.click();
    await keyboard.press("Control+End");
  }

  await code.startComment("line 3");
  await keyboard.type("before the");
  await drafted("before the");
  await code.reload(() => repo.write({ "a.txt": `above\n${AFTER}` }));
  await code.tab("a.txt").waitFor();
  await code.status(/Review/).waitFor();
  await code.screenshot("draft");
  await takeUp(/before.the/);
  await keyboard.type(" reload");
  await keyboard.press("Control+Enter");
  expect(await posted("before the reload")).toMatchObject({ line: 4, quote: ["line 3"] });

  await code.startReply(code.thread(/Line 4.*before the reload/s));
  await keyboard.type("half a");
  await drafted("half a");
  await code.reload();
  await takeUp(/half.a/);
  expect(await code.thread("before the reload").count()).toBe(1);
  await keyboard.type(" reply");
  await keyboard.press("Control+Enter");
  await code.until(async () => (await threads())[0].replies[0].body === "half a reply");

  await code.command("Lookover: Comment on the File");
  await code.page.locator(".quick-input-title", { hasText: "Comment on a.txt" }).waitFor();
  await keyboard.type("all of");
  await drafted("all of");
  await keyboard.press("Escape");
  await code.command("Lookover: Comment on the File");
  await code.page.locator(".quick-input-title:visible", { hasText: "Comment on a.txt" }).waitFor();
  await keyboard.type(" it");
  await keyboard.press("Enter");
  expect((await posted("all of it")).line).toBeUndefined();

  await code.command("Lookover: Focus on Changes View");
  await code.startComment("line 8");
  await keyboard.type("moved ");
  await drafted("moved ");
  renameSync(join(repo.root, "a.txt"), join(repo.root, "c.txt"));
  await code.row("Changes", "c.txt").waitFor();
  person.close();
  await code.surviveKill(repo);
  await keyboard.type("along", { delay: 150 });
  await keyboard.press("Control+Enter");
  await code.status("3 comments").waitFor();
  expect((await repo.json(["comment", "list"])).at(-1)).toMatchObject({ body: "moved along", path: "c.txt", line: 9 });
  expect(await repo.client().request("draft/list", {})).toEqual([]);
});

const SEED = Number(process.env.LOOKOVER_SEED ?? 1);
const DEEDS = ["insert", "insert", "around", "around", "rewrite", "reply", "resolve", "resolve", "commit", "rename"];

test(`an agent works at random while comments and replies are typed (seed ${SEED})`, async () => {
  const numbers = fc.sample(fc.noBias(fc.nat(9999)), { seed: SEED, numRuns: 2000 });
  const pick = <T>(from: T[]): T => from[numbers.pop() % from.length];
  const { repo, code, keyboard, agent, threads, posted } = await reviewing();
  let path = "a.txt";
  let lines = AFTER.trimEnd().split("\n");
  let made = 0;
  const save = () => repo.write({ [path]: `${lines.join("\n")}\n` });
  const anyIndex = () => pick([...lines.keys()]);
  const deeds = {
    insert: () => lines.splice(anyIndex(), 0, `added ${++made}`) && save(),
    around() {
      lines = [`top ${++made}`, ...lines.slice(0, -1), `end ${made}`];
      save();
    },
    rewrite: () => lines.splice(anyIndex(), 1, `rewritten ${++made}`) && save(),
    commit: () => repo.commit(),
    rename() {
      const next = `a${++made}.txt`;
      repo.git("add", path);
      repo.git("mv", path, next);
      path = next;
    },
    async reply() {
      const thread = pick(await threads());
      if (thread) await agent.request("thread/reply", { id: thread.id, body: "Seen." });
    },
    async resolve() {
      const thread = pick(await threads());
      if (thread) await agent.request("thread/resolve", { id: thread.id, resolved: !thread.resolved });
    },
  };
  // Dealt like cards, so that every seed plays every deed.
  const deck: string[] = [];
  async function typeWhileAgentWorks(words: string[]): Promise<string> {
    for (const word of words) {
      if (deck.length === 0) deck.push(...DEEDS);
      const [deed] = deck.splice(pick([...deck.keys()]), 1);
      await Promise.all([deeds[deed](), keyboard.type(word, { delay: 70 })]);
    }
    await keyboard.press("Control+Enter");
    return words.join("");
  }

  const written = new Map<string, string>();
  for (let round = 1; round <= 2; round++) {
    const target = `target ${round}`;
    lines.splice(anyIndex(), 0, target);
    save();
    await code.row("Changes", new RegExp(`^${RegExp.escape(path)}`)).click();
    await code.tab(new RegExp(`^${RegExp.escape(path)}`)).waitFor();
    await code.startComment(target);
    await code.thread(`New comment on: ${target}`).waitFor();
    written.set(await typeWhileAgentWorks([`round ${round} `, "of ", "so ", "very ", "many ", "words"]), target);
    await posted(`round ${round} of so very many words`);

    lines.unshift(`asked ${round}`);
    save();
    const { id } = await agent.request("thread/add", { place: { path, line: 1 }, body: `Question ${round}?` });
    await code.row("Threads", `Question ${round}?`).click();
    await code.threadIsUnder(`Question ${round}?`, `asked ${round}`);
    await code.startReply(code.thread(`Question ${round}?`));
    const answer = await typeWhileAgentWorks(["my ", "own ", "long ", "answer ", "to ", `number ${round}`]);
    await code.until(async () =>
      (await threads()).find((one) => one.id === id).replies.some(({ body }) => body === answer),
    );
    expect(repo.read(path)).toBe(`${lines.join("\n")}\n`);
  }

  const mine = (await threads()).filter(({ author }) => author.kind === "user");
  expect(new Map(mine.map(({ body, quote }) => [body, quote.join()]))).toEqual(written);
  for (const thread of mine.filter(({ stale }) => !stale)) {
    expect([thread.path, lines[thread.line - 1]]).toEqual([path, written.get(thread.body)]);
  }
  expect(await code.page.locator(".tab.dirty").count()).toBe(0);
  expect([...new Bun.Glob("*").scanSync(repo.root)].sort()).toEqual([path, "b.txt"]);
});
