import { describe, expect, test } from "bun:test";
import { Repo } from "../support/repo.ts";
import { KEYS } from "../support/screen.ts";
import { openReview, planner, SIZES } from "./plan-support.ts";

function project() {
  const repo = new Repo({ "a.txt": "first\n", "src/user-store.ts": "old store\n", "docs/same.md": "left alone\n" });
  return repo.write({ "a.txt": "first\nsecond\n", "src/user-store.ts": "new store\n", "logo.bin": "\0\0" });
}

describe.each(SIZES)("at %s", (_, size) => {
  const open = (repo) => openReview(repo, { size }, "second");
  const close = async (screen, title) => {
    screen.type(KEYS.escape);
    await screen.hides(title);
  };

  test("help lists the keys, the palette runs a command, and skipped files give their reason", async () => {
    const screen = await open(project());
    screen.type("?");
    await screen.shows(/─ Keys[\s\S]*j ↓ +\w/);
    screen.type("G");
    await screen.shows("Sending the review");
    await close(screen, "─ Keys");
    screen.type(`:skipped${KEYS.enter}`);
    await screen.shows(/Skipped files[\s\S]*logo\.bin +binary/);
    screen.type("zz");
    await screen.shows("Nothing matches.");
    await close(screen, "Skipped files");
    screen.type("!");
    await screen.shows("Skipped files");
  });

  test("the finder goes to a file by a few letters, and to an unchanged one by its path", async () => {
    const screen = await open(project());
    screen.type(`fust${KEYS.enter}`);
    await screen.shows("new store");
    screen.type(`fdocs/same.mdx${KEYS.enter}`);
    await screen.until(() => screen.lines().at(-1).includes("docs/same.mdx"));
    screen.type(KEYS.backspace + KEYS.enter);
    await screen.shows("left alone");
    await screen.hides("Find a file");
  });

  test("the thread list finds a thread by its words, and the archive holds it once resolved and committed", async () => {
    const repo = project();
    const person = repo.client();
    await person.request("thread/add", { place: { path: "a.txt", line: 2 }, body: "a typo" });
    const place = { path: "src/user-store.ts", line: 1 };
    const { id } = await person.request("thread/add", { place, body: "rename this" });
    const screen = await open(repo);
    screen.type("t");
    await screen.shows(/Open \(2\).*\n.*a\.txt:2 +a typo.*\n.*user-store\.ts:1 +rename this/);
    screen.type(`rename${KEYS.enter}`);
    await screen.hides("Open (2)");
    await screen.shows(/new store[\s\S]*rename this[\s\S]*reply/);

    const agent = repo.agent();
    await agent.request("context/delivered", await agent.request("context/get", { session: { agent: "agent" } }));
    await person.request("thread/resolve", { id, resolved: true });
    repo.git("commit", "-qm", "store", "src");
    await screen.until(async () => (await person.request("thread/list", {})).length === 1);
    screen.type("A");
    await screen.shows(/─ Archive[\s\S]*user-store\.ts:1 +rename this[\s\S]*▎ new store/);
    screen.type(KEYS.tab);
    await screen.shows(/─ Threads[\s\S]*Open \(1\)/);
  });

  test("the scope is switched from a list or by a revision, and a bad revision changes nothing", async () => {
    const repo = project();
    repo.git("add", "src");
    const screen = await open(repo);
    screen.type(`sstaged${KEYS.enter}`);
    await screen.until(() => /staged/i.test(screen.lines()[0]) && screen.has("new store"));
    screen.type(`smainx${KEYS.enter}`);
    await screen.until(() => screen.lines().at(-1).includes("mainx"));
    expect(screen.lines()[0]).toMatch(/staged/i);
    screen.type(KEYS.backspace + KEYS.enter);
    await screen.until(() => /commit/i.test(screen.lines()[0]) && screen.has("same.md"));
  });

  test("the plan is held against the diff", async () => {
    const repo = new Repo({ "a.txt": "first\n", "b.txt": "b\n", "c.txt": "c\n" });
    await planner(repo).submit("# Two files\n\nChange `a.txt` and `b.txt`.\n");
    await repo.client().request("plan/decide", { id: "p1", revision: 1, outcome: "approved" });
    const screen = await open(repo.write({ "a.txt": "first\nsecond\n", "c.txt": "a surprise\n" }));
    screen.type("P");
    await screen.shows(
      /not in the plan \(1\).*\n.*▲ c\.txt.*\n.*not yet changed \(1\).*\n.*◇ b\.txt.*\n.*and changed.*\n.*◆ a\.txt/,
    );
    screen.type(KEYS.enter);
    await screen.hides("against the diff");
    await screen.shows("a surprise");
  });

  test("the review is sent with a verdict and a summary, which outlasts going back", async () => {
    const repo = project();
    const screen = await open(repo);
    const agent = repo.agent();
    const sent = () => agent.request("verdict/wait", { timeoutMs: 45_000 });
    const first = sent();
    screen.type("Sneeds a");
    await screen.shows(/● Approve[\s\S]*needs a/);
    await close(screen, "Send the review");
    screen.type(`S test${KEYS.tab}${KEYS.enter}`);
    const { review, receipt } = await first;
    expect(review).toMatchObject({ verdict: "request-changes", summary: "needs a test" });
    await agent.request("context/delivered", { receipt });
    await screen.shows(" has the review.");
    screen.type(`S${KEYS.enter}`);
    expect((await sent()).review).toMatchObject({ verdict: "approve", summary: "" });
  });
});
