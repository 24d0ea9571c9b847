import { expect, test } from "bun:test";
import { FIRST_LINE, playScenario } from "../plans/scenario.ts";
import { sentences } from "../plans/sentences.ts";
import { afterTest } from "../support/cleanup.ts";
import { McpAgent } from "../support/mcp.ts";
import { numbered, Repo } from "../support/repo.ts";
import { KEYS, Screen } from "../support/screen.ts";
import { planner, READY } from "../tui/plan-support.ts";
import { Workbench } from "./vscode/workbench.ts";

const planText = (title: string) => `# ${title}\n\n1. Change \`a.txt\`.\n2. Paint it #ff8800.\n`;

const KEY_NAMES = { "\t": "Tab", "\r": "Enter", "\x1b": "Escape" };
const strike = ({ page: { keyboard } }: Workbench, key: string) =>
  KEY_NAMES[key] ? keyboard.press(KEY_NAMES[key]) : keyboard.type(key);

test("each outcome reaches an MCP client with no terminal running, and a revision shows what changed", async () => {
  const repo = new Repo({ "a.txt": numbered(5) });
  const [code, agent] = await Promise.all([Workbench.open(repo), McpAgent.start(repo)]);
  const { keyboard } = code.page;
  const { plan } = code;
  async function review(title: string, markdown: string, act: () => Promise<unknown>): Promise<string> {
    const answer = agent.plan(title, markdown);
    await code.enterPlan(title);
    await act();
    await code.tab(title).waitFor({ state: "detached" });
    return answer;
  }

  const rejected = await review("First", planText("First"), async () => {
    await plan.locator("li").first().hover();
    await code.press(plan, "Comment on line 3");
    await plan.getByLabel("Comment", { exact: true }).fill("only the top of it");
    await keyboard.press("Control+Enter");
    await plan.locator("li .comment", { hasText: "only the top of it" }).waitFor();
    await plan.locator(".composer textarea").waitFor({ state: "detached" });
    await keyboard.type("eAn aside.\n\n");
    await keyboard.press("Escape");
    await plan.locator("li .comment", { hasText: "only the top of it" }).waitFor();
    await keyboard.type("rtoo bright");
    await keyboard.press("Control+Enter");
  });
  expect(rejected).toContain("The user rejected plan");
  for (const words of ["too bright", "only the top of it", "Change `a.txt`", "An aside."])
    expect(rejected).toContain(words);
  await code.status("Release edits").waitFor();

  const edited = await review("Second", planText("First").replace("#ff8800", "#224466"), async () => {
    await plan.locator(".history", { hasText: /Revision 1: rejected.*too bright.*only the top of it/ }).waitFor();
    await keyboard.press("d");
    expect(await plan.locator(".diff :is(.removed, .added)").allInnerTexts()).toEqual([
      "- An aside.",
      "- ",
      "- 2. Paint it #ff8800.",
      "+ 2. Paint it #224466.",
    ]);
    await code.screenshot("revision");
    await keyboard.press("e");
    await keyboard.press("Control+End");
    await keyboard.type("3. Test it.");
    await keyboard.press("Escape");
    await plan.getByRole("button", { name: "Send back" }).waitFor();
    await keyboard.press("s");
    await keyboard.press("Control+y");
  });
  expect(edited).toMatch(/The user edited plan .* and sent it back.*3\. Test it\./s);
  expect(await repo.json(["plan", "list"])).toMatchObject([{ state: "edited" }]);

  expect(await review("Third", planText("Third"), () => keyboard.press("Escape"))).toContain(
    "The user closed the review",
  );
  await code.status("Release edits").click();
  await code.status("Release edits").waitFor({ state: "hidden" });
  expect(await repo.client().request("gate/list", {})).toEqual([]);

  const approved = await review("Fourth", planText("Fourth"), async () => {
    await keyboard.type("eMy preface.\n\n");
    await keyboard.press("Escape");
    await keyboard.type("jjjcmind the tests");
    await keyboard.press("Escape");
    await keyboard.press("Tab");
    await code.tab("Fourth").waitFor({ state: "detached" });
    await repo.killServer();
    expect((await repo.json(["plan", "list"])).at(-1)).toMatchObject({ title: "Fourth", state: "pending" });
    await code.status("Plan waiting").click();
    await code.enterPlan("Fourth");
    await plan.locator("article", { hasText: "My preface." }).waitFor();
    await keyboard.press("Enter");
  });
  expect(approved).toMatch(/The user approved plan .*"Fourth"\) in plan review, with edits\./);
  for (const words of ["My preface.", "On line 5:\n  | 1. Change `a.txt`.\n  > mind the tests"])
    expect(approved).toContain(words);

  const terminal = new Screen(repo);
  const shared = await review("Fifth", planText("Fifth"), async () => {
    await terminal.shows("Paint it");
    await keyboard.press("Enter");
    await terminal.hides("Paint it");
  });
  expect(shared).toMatch(/The user approved plan .*"Fifth"\) in plan review\./);
  const elsewhere = await review("Sixth", planText("Sixth"), async () => {
    await terminal.shows(READY);
    terminal.type(KEYS.enter);
    await code.toast(/Sixth.*approved in the terminal/).waitFor();
  });
  expect(elsewhere).toMatch(/The user approved plan .*"Sixth"\) in plan review\./);
});

test("a plan waits for someone who is typing, is drawn in full, and runs and requests nothing", async () => {
  const requests: string[] = [];
  const mock = Bun.serve({
    hostname: "127.0.0.1",
    port: 0,
    fetch: ({ url }) => new Response(`${requests.push(new URL(url).pathname)}`),
  });
  afterTest(() => mock.stop(true));
  const remote = mock.url.origin;
  const repo = new Repo({ "a.txt": numbered(5) });
  const markdown = `# Inert

<script>document.title = "ran"; fetch("${remote}/script")</script>

<img src="${remote}/html.png" onerror="document.title = 'ran'">

![a picture](${remote}/image.png) and [a command](command:workbench.action.files.newUntitledFile) and
[a page](${remote}/page)

- [x] Paint it #ff8800

\`\`\`ts
const answer = 42;
\`\`\`

\`\`\`mermaid
flowchart LR
  A-->B[<img src=${remote}/diagram.png>]
\`\`\`

\`\`\`mermaid
no such diagram
\`\`\`
`;
  const [code, agent] = await Promise.all([Workbench.open(repo), McpAgent.start(repo)]);
  const { plan, page } = code;
  const plain = code.editor("plain");
  await page.locator(".explorer-item", { hasText: "a.txt" }).dblclick();
  const box = await code.startComment("line 2", plain);
  await page.keyboard.insertText("see ");
  const navigator = repo.agent();
  await code.until(async () => !(await navigator.request("view/navigate", { path: "a.txt", line: 2 })).moved);
  const answer = agent.plan("Inert", markdown);
  await code.status("Plan waiting").waitFor();
  await page.keyboard.insertText(`![this](${remote}/comment.png)`);
  expect(await code.tab("Inert").count()).toBe(0);
  await code.press(box, "Add Comment");

  await plan.getByText('<script>document.title = "ran"').waitFor();
  expect(await plan.evaluate(() => document.hasFocus())).toBe(false);
  await code.thread(/see.*this/).waitFor();
  expect(
    await code
      .thread(/see.*this/)
      .locator(".comment-body img")
      .count(),
  ).toBe(0);
  const diagram = decodeURIComponent(await plan.locator("img.diagram").getAttribute("src"));
  expect(diagram).toMatch(/^data:image\/svg\+xml,<svg.*data-id="L_A_B_0"/s);
  await plan.getByText("shown as its source").waitFor();
  await plan.locator("pre span", { hasText: "const" }).waitFor();
  expect(await plan.locator(".chip").evaluate((chip) => getComputedStyle(chip).backgroundColor)).toBe(
    "rgb(255, 136, 0)",
  );
  expect(await plan.locator("input[type=checkbox]").isChecked()).toBe(true);
  for (const text of ["a picture", "a command", "a page"]) await plan.locator(".link", { hasText: text }).click();
  expect(await plan.locator("body :is(a, script, iframe, img:not(.diagram))").count()).toBe(0);

  // The policy would hold by itself, should markup ever get into the page.
  const blocked = await plan.evaluate(
    (_, src) =>
      new Promise((resolve) => {
        document.addEventListener("securitypolicyviolation", (event) => resolve(event.effectiveDirective));
        new Image().src = src;
      }),
    `${remote}/policy.png`,
  );
  expect(blocked).toBe("img-src");

  await code.enterPlan("Inert");
  expect(await plan.evaluate(() => document.title)).not.toBe("ran");
  await page.keyboard.press("Escape");
  expect(await answer).toContain("The user closed the review");
  expect(await code.tab("Untitled").count()).toBe(0);
  await page.goto(`${remote}/reachable`);
  expect(requests.filter((path) => path !== "/favicon.ico")).toEqual(["/reachable"]);
});

test("VS Code follows the plan's rules", async () => {
  const repo = new Repo({ "a.txt": numbered(5) });
  const code = await Workbench.open(repo);
  const { plan, page } = code;
  const sendBack = plan.getByRole("button", { name: "Send back" });
  const says = (wanted) => code.until(async () => wanted.test(await plan.innerText()));
  await playScenario(repo, {
    open: () => code.enterPlan("Tables"),
    offersSendBack: () => sendBack.isVisible(),
    async editAndSendBack() {
      await page.keyboard.type(`e${FIRST_LINE}`);
      await page.keyboard.press("Escape");
      await sendBack.click();
      await code.tab("Tables").waitFor({ state: "detached" });
    },
    async showsChanges(wanted) {
      await page.keyboard.press("d");
      await says(wanted);
    },
    says,
    approve: () => code.press(plan, "Approve"),
  });
});

test("typing decides nothing and loses nothing, and a comment carries the selected words", async () => {
  const repo = new Repo({ "a.txt": numbered(5) });
  const code = await Workbench.open(repo);
  const [agent, { plan }, { keyboard }] = [planner(repo), code, code.page];
  const step = (n) => `## Step ${n}\n\n${"Some words about this step. ".repeat(12)}End${n}.\n\n`;
  const table = "| File | Fate |\n|---|---|\n| a.ts | Stays |\n| b.ts | Goes |\n";
  await agent.submit(`# Typing\n\n${Array.from({ length: 20 }, (_, n) => step(n)).join("")}${table}`);
  const field = (name) => plan.getByLabel(name, { exact: true });
  const type = async (keys) => {
    for (const key of keys) await strike(code, key);
  };

  // A comment begun straight after the click is a comment, and Tab indents it.
  await plan.locator("header strong").click();
  await type("cnot yet\r\t- only in v2\r");
  expect(await field("Comment").inputValue()).toBe("not yet\n  - only in v2\n");
  await type("\x1b\x1b");
  await plan.getByText("You have left the field").waitFor();
  await code.press(plan, "Discard");
  await code.press(plan, "Bring back");
  await plan.getByText("goes with your decision too: “not yet").waitFor();
  await type("c");
  await keyboard.press("Control+Enter");
  await plan.locator(".comment", { hasText: "only in v2" }).waitFor();

  // A half-typed comment stays on its words when + is pressed on another passage.
  await plan.getByRole("cell", { name: "Goes" }).dblclick({ position: { x: 20, y: 12 } });
  await type("cwhy");
  await plan.getByRole("heading", { name: "Step 19" }).hover();
  await code.press(plan, "Comment on line 79");
  await type(" go?");
  await plan.getByText("Comment on line 86: “Goes”").waitFor();
  await code.screenshot("selected-words");
  await keyboard.press("Control+Enter");
  await type("/end7.\rcso soon?");
  await keyboard.press("Control+Enter");
  await plan.locator(".comment", { hasText: "so soon?" }).waitFor();

  await type("o");
  await plan.getByRole("listbox", { name: "Outline" }).selectOption({ index: 6 });
  await code.screenshot("outline");
  await type("\re\t- only in v2\r");
  await code.screenshot("editing");
  expect(await field("The plan's Markdown").inputValue()).toContain("  - only in v2\n## Step 5");
  await type("\x1b\r");
  await plan.getByText("press Ctrl+Y to approve").waitFor();
  await code.screenshot("confirm");
  await keyboard.press("Control+y");
  const { instruction, comments } = await agent.decision();
  expect(comments.slice(1)).toMatchObject([
    { line: 87, words: "Goes" },
    { line: 34, words: "End7." },
  ]);
  expect(instruction).toContain("- On line 87:\n  | Goes\n  > why go?");
});

test("a sample of sentences approves nothing, and an edit outlives a decision made elsewhere", async () => {
  const repo = new Repo({ "a.txt": numbered(5) });
  const code = await Workbench.open(repo);
  const [agent, { plan }, { keyboard }] = [planner(repo), code, code.page];
  await agent.submit(planText("Sample"));
  await code.enterPlan("Sample");
  const isTyping = async () => (await plan.locator(":is(main, .composer) > :is(textarea, input, select)").count()) > 0;
  for (const [index, sentence] of sentences(16).entries()) {
    for (const key of ["", "e", "c", "r"][index % 4] + sentence) {
      // Outside a field, Tab and Esc would take the page away from the rest of the sample.
      if (key === "\r" || !KEY_NAMES[key] || (await isTyping())) await strike(code, key);
    }
    if (await isTyping()) await keyboard.press("Escape");
  }
  expect((await agent.plan()).state).toBe("pending");

  await keyboard.type("eHalf an edi");
  await repo.client().request("plan/decide", { id: "p1", revision: 1, outcome: "closed" });
  await plan.getByText("while you typed").waitFor();
  await keyboard.type("t");
  await keyboard.press("Escape");
  await plan.locator(".unsent", { hasText: "Half an edit" }).waitFor();
  await code.screenshot("never-sent");
});

test("with two approved plans, each one's files are in the plan, in VS Code and in the terminal", async () => {
  const repo = new Repo({ "a.txt": "a\n", "b.txt": "b\n", "c.txt": "c\n", "d.txt": "d\n", "e.txt": "e\n" });
  const person = repo.client();
  const approve = async (agent, markdown) => {
    const { id } = await planner(repo, agent).submit(markdown);
    await person.request("plan/decide", { id, revision: 1, outcome: "approved" });
    await person.request("plan/coverage", {});
  };
  await approve("claude", "# Cache\n\nChange `a.txt` and `e.txt`.\n\n## Context\n\n`c.txt` is slow.\n");
  repo.write({ "a.txt": "early\n" });
  await approve("codex", "# Queue\n\nChange `b.txt`.\n");
  repo.write({ "b.txt": "B\n", "c.txt": "C\n", "d.txt": "D\n" });

  const terminal = new Screen(repo);
  await terminal.shows(/Plans p1, p2.*\n.*2 in the plan.*\n.*1 not in the plan.*\n.*1 perhaps in the plan/);
  const code = await Workbench.open(repo);
  await code.page.locator(".activitybar [aria-label^=Lookover]").first().click();
  await code.row("Changes", /d\.txt.*not in the plan/).waitFor();
  expect(await code.row("Changes", "not in the plan").count()).toBe(1);
  await code.row("Plans", "In the plan and changed (p1, p2)").click();
  await code.screenshot("two-plans");
  await code.row("Plans", "a.txt").click();
  await code.line("early").waitFor();
});
