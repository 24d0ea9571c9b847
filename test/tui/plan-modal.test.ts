import { expect, test } from "bun:test";
import { COMPACT, KEYS, WIDE } from "../support/screen.ts";
import {
  CONFIRM,
  changedRepo,
  editorScript,
  leaveField,
  openPlan,
  openReview,
  PLAN,
  planner,
  READY,
  SIZES,
} from "./plan-support.ts";
import { Viewer } from "./viewer.ts";

test("an edit, a comment with its line, and a reason all survive a crash of both processes", async () => {
  const { repo, agent, screen } = await openPlan();
  screen.type("Gchalf typed");
  await screen.shows("half typed");
  await leaveField(screen);
  screen.type("rtoo s");
  await screen.shows("too s");
  await leaveField(screen);
  screen.type(`geFirst.${KEYS.enter}`);
  const person = repo.client();
  await screen.until(async () => (await person.request("draft/list", {})).some(({ text }) => /^First\.\n/.test(text)));
  screen.process.kill("SIGKILL");
  await repo.killServer();

  const again = await openReview(repo, {}, READY);
  expect(again.text()).toMatch(/First\.[\s\S]*Test it.*\n.*Unfinished comment on line 5.*\n.*half typed/);
  again.type(`roon${KEYS.enter}`);
  expect(await agent.decision()).toMatchObject({
    reason: "too soon",
    markdown: `First.\n${PLAN}`,
    comments: [{ body: "half typed", quote: ["2. Test it."] }],
  });
  await again.until(async () => (await person.request("draft/list", {})).length === 0);
});

test("$EDITOR edits the plan, and saving it with a BOM and CRLF is no edit", async () => {
  const repo = changedRepo();
  const EDITOR = editorScript(
    repo,
    `if [ -e "$0.ran" ]; then echo '3. Ship it.' >> "$file"; exit; fi
touch "$0.ran"; { printf '\\357\\273\\277'; awk '{ printf "%s\\r\\n", $0 }' "$file"; } > "$0.out"; cp "$0.out" "$file"`,
  );
  const { agent, screen } = await openPlan({ env: { EDITOR } }, PLAN, repo);
  screen.type("E");
  await screen.shows("The plan is unchanged.");
  await screen.shows(READY);
  screen.type("E");
  await screen.shows(/Ship it[\s\S]*Enter approve/);
  screen.type("d");
  await screen.shows("5 + 3. Ship it.");
  screen.type(KEYS.enter + CONFIRM);
  expect(await agent.decision()).toMatchObject({ state: "approved", markdown: `${PLAN}3. Ship it.\n` });
});

test("comments go on ranges or the whole plan, and can be reworded, deleted and brought back", async () => {
  const { agent, screen } = await openPlan();
  const comments = async () => (await agent.plan()).comments.map(({ body, line, endLine }) => [body, line, endLine]);
  screen.type(`Gvkcboth${KEYS.enter}`);
  await screen.shows("Your comment on lines 3-4");
  screen.type(`]c steps${KEYS.enter}`);
  await screen.shows(/Your comment on lines 3-4.*\n.*both steps[\s\S]*x delete/);
  expect(await comments()).toEqual([["both steps", 3, 4]]);
  screen.type("x");
  await screen.hides("both steps");
  expect(await comments()).toEqual([]);
  screen.type(`ugjc${KEYS.paste("all\nof it")}${KEYS.tab}${KEYS.enter}`);
  await screen.shows("Your comment on the whole plan");
  expect(await comments()).toEqual([
    ["both steps", 3, 4],
    ["all\nof it", undefined, undefined],
  ]);
});

test("a comment past the limit is refused and stays in its field", async () => {
  const { agent, screen } = await openPlan();
  screen.type(`c${KEYS.paste(`${"word ".repeat(14_000)}last`)}${KEYS.enter}`);
  await screen.shows("over the limit of 64 KiB");
  expect(screen.text()).toContain("last");
  expect(await agent.plan()).toMatchObject({ state: "pending", comments: [] });
});

test.each(SIZES)("at %s a revision shows its changes with the earlier comments, and its history", async (_, size) => {
  const { agent, screen } = await openPlan({ size });
  screen.type(`Gcwith what?${KEYS.enter}rtoo vague${KEYS.enter}`);
  await agent.decision();
  await agent.submit(PLAN.replace("Test it.", "Test it with `bun test`."));
  await screen.shows(/d shows what changed, and your 1 earlier comment[\s\S]*Enter approve/);
  screen.type("d");
  await screen.shows(/too vague[\s\S]*- 2\. Test it\..*\n.*\+ 2\. Test it with[\s\S]*with what\?/);
  screen.type(`<${KEYS.enter}`);
  await screen.shows("This revision was rejected");
  await screen.shows("Only the latest revision");
  await leaveField(screen);
  expect(await agent.plan()).toMatchObject({ state: "pending", revision: 2 });
});

test("a 500 KB plan can be read to its end, keeps its place when resized, and takes a comment there", async () => {
  const step = (n) => `## Step ${n}\n\n${"Some words about this step. ".repeat(8)}\n\n- [ ] check ${n}\n\n`;
  const markdown = `${Array.from({ length: 2000 }, (_, n) => step(n)).join("")}The very end.\n`;
  const { agent, screen } = await openPlan({}, markdown);
  expect(screen.text()).toContain("↓ more");
  screen.type(KEYS.pageDown);
  await screen.hides("check 0");
  screen.type("G");
  await screen.shows("The very end.");
  screen.resize({ cols: 20, rows: 5 });
  await screen.hides(READY);
  screen.resize(COMPACT);
  await screen.shows(/The very end[\s\S]*Enter approve/);
  screen.type(`cright${KEYS.enter}${KEYS.enter}${CONFIRM}`);
  expect((await agent.decision()).comments).toMatchObject([{ line: 12_001, quote: ["The very end."] }]);
});

test("a plan's diagram is drawn, and its HTML, links and escapes are shown and do nothing", async () => {
  const markdown = [
    "# Odd \x1b]0;owned\x07",
    "<script>run()</script> [docs](command:run) a\u202eb #ff8800",
    "```mermaid\nsequenceDiagram\nClient->>Server: hello\n```",
  ].join("\n\n");
  const { screen } = await openPlan({ size: WIDE }, markdown);
  expect(screen.text()).toContain("Odd ␛]0;owned␇");
  expect(screen.text()).toMatch(/<script>run\(\)<\/script> docs \(command:run\) a‹U\+202E›b ██.#ff8800/);
  await screen.shows(/│ Client │ +│ Server │/);
  expect(screen.output).not.toContain("\x1b]0;owned");
  screen.type("m");
  await screen.shows("Client->>Server: hello");
});

test("a click on the action row decides, and remapped keys are the ones shown", async () => {
  const repo = changedRepo().configure('[keys]\nplan-reject = "X"\n');
  const { agent, screen } = await openPlan({}, PLAN, repo);
  expect(screen.text()).toContain("X reject");
  const y = screen.lines().findIndex((line) => line.includes(READY));
  const at = `${screen.lines()[y].indexOf(READY) + 2};${y + 1}`;
  screen.type(`\x1b[<0;${at}M\x1b[<0;${at}m`);
  expect((await agent.decision()).state).toBe("approved");
});

test("a revision is not shown above the last one's outcome, and no label says Plan twice", async () => {
  const { agent, screen } = await openPlan({}, "# Plan: Add a cache\n");
  expect(screen.text()).toContain("Plan review · Add a cache");
  screen.type(`r${KEYS.enter}`);
  await screen.shows("Plan rejected.");
  await agent.decision();
  await agent.submit("# Plan: Add a queue\n");
  await screen.shows(READY);
  expect(screen.has("Plan rejected.")).toBe(false);
  screen.type(KEYS.enter);
  await screen.shows(/^ Plan Add a queue/m);
});

test("the modal is centred, with headings, task lists, a table, coloured code, a colour chip and a flowchart", async () => {
  const markdown = [
    "## Changes",
    "- [x] done #ff8800\n- [ ] to do",
    "| File | Why |\n|---|---|\n| a.ts | too long |",
    '```ts\nconst name = "text";\n```',
    "```mermaid\nflowchart TD\nC{User action} -->|Approve| D[Implement]\nC -->|Reject| F[Revise plan]\n```",
    "```mermaid\npie\nnot drawn: 1\n```",
  ].join("\n\n");
  const repo = changedRepo();
  await planner(repo).submit(markdown);
  const screen = new Viewer(repo, [], { size: { cols: WIDE.cols, rows: 60 } });
  await screen.shows(READY);
  await screen.shows("shown as its source");
  const top = screen.lines()[screen.rowOf("Plan review")];
  expect(top.indexOf("╭")).toBe(WIDE.cols - 1 - top.indexOf("╮"));
  expect(screen.text()).toMatch(/✓ done[\s\S]*☐ to do[\s\S]*File +│ Why[\s\S]*a\.ts +│ too long/);
  expect(screen.has("## Changes")).toBe(false);
  expect(screen.cell("██").getFgColor()).toBe(0xff8800);
  expect(new Set(["const", "name =", '"text"'].map((text) => screen.cell(text).getFgColor())).size).toBe(3);
  expect(screen.text()).toMatch(
    /User action[\s\S]*Approve.*Reject[\s\S]*│ Implement │ +│ Revise plan │[\s\S]*not drawn: 1/,
  );
});
