import { expect, test } from "bun:test";
import { McpAgent } from "../support/mcp.ts";
import { Repo } from "../support/repo.ts";
import { Workbench } from "./vscode/workbench.ts";

const NAMED = ["cache.txt", "client.txt", "notes.txt", "store.txt"];
const ALL = [...NAMED, "stray.txt"];
const PLAN = `# Cache the forecast\n\n${NAMED.map((path) => `- Change \`${path}\`.`).join("\n")}\n`;
const filesSaying = (word: string, paths: string[]) =>
  Object.fromEntries(paths.map((path) => [path, `top of ${path}\n${word} ${path}\nend of ${path}\n`]));

test("three rounds of review, with the server killed between the steps", async () => {
  const repo = new Repo(filesSaying("old", ALL.slice(1)));
  const [code, agent] = await Promise.all([Workbench.open(repo), McpAgent.start(repo)]);
  const restart = () => code.surviveKill(repo);
  const lists = (paths: string[]) =>
    code.until(async () => {
      const names = await code.row("Changes", ".txt").locator(".label-name").allInnerTexts();
      return Bun.deepEquals(names, paths);
    });

  const answer = agent.plan("Cache the forecast", PLAN);
  await code.enterPlan("Cache the forecast");
  await restart();
  await code.press(code.plan, "Approve");
  expect(await answer).toContain("The user approved plan");
  await code.command("Lookover: Open the Review");
  await code.row("Plans", /not yet changed\s*4/).waitFor();

  await restart();
  repo.write(filesSaying("new", ALL));
  await lists(ALL);
  await code.row("Plans", /In the plan and changed\s*4/).waitFor();
  await code.row("Changes", /stray\.txt.*not in the plan/).waitFor();
  expect(await code.row("Changes", "not in the plan").count()).toBe(1);
  await code.row("Changes", "cache.txt").click();
  await code.comment("new cache.txt", "It must expire");
  for (const path of NAMED) {
    await code.line(`new ${path}`).waitFor();
    await code.press(code.page.locator(".editor-actions"), "Mark Viewed and Go to the Next File");
  }
  await code.comment("new stray.txt", "Why this file?");
  await code.row("Changes", "stray.txt").getByRole("checkbox").click();
  await code.view("Changes").getByText("5/5 viewed").waitFor();

  await restart();
  await code.command("Lookover: Send the Review");
  await code.choice("Request changes").click();
  await code.answer("Request changes · Send the review", "Two things");
  const sent = await agent.review("wait");
  for (const words of ["Two things", "It must expire", "Why this file?"]) expect(sent).toContain(words);
  await code.row("Threads", /Why this file\?.*delivered to test-agent/).waitFor();

  await restart();
  repo.git("commit", "-m", "Halfway", "client.txt", "store.txt");
  repo.write(filesSaying("mended", ["cache.txt"]));
  await lists(["cache.txt", "notes.txt", "stray.txt"]);
  await code.view("Changes").getByText("2/3 viewed").waitFor();
  await code.command("Lookover: Show Changes Since My Last Look");
  await lists(["cache.txt"]);
  await code.removedLine("new cache.txt").waitFor();
  await code.thread(/stale: edited.*It must expire.*-new\scache\.txt\s*\+mended\scache\.txt/s).waitFor();
  await code.screenshot("since-look");

  await restart();
  await code.row("Changes", "HEAD moved").click();
  await lists(ALL);
  await code.row("Changes", "client.txt").click();
  await code.removedLine("old client.txt").waitFor();

  await code.row("Threads", "Why this file?").click();
  await code.press(code.thread("Why this file?"), "Resolve");
  await code.row("Threads", "Resolved").waitFor();
  repo.commit();
  await code.row("Threads", "Archive").click();
  await code.row("Threads", /Why this file\?.*archived/).waitFor();

  const showCommit = async (revision: string) => {
    await code.command("Lookover: Change the Scope");
    await code.choice("Commit or range").click();
    await code.answer("Commit or range", revision);
  };
  await showCommit("no-such-commit");
  await code.toast("no-such-commit").waitFor();
  await lists(ALL);
  await showCommit("HEAD~1");
  await lists(["client.txt", "store.txt"]);
});
