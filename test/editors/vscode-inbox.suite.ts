import { expect, test } from "bun:test";
import { agentReplies, repositoryBeside, shop, submitPlan, worktreeOf } from "../inbox/support.ts";
import { Workbench } from "./vscode/workbench.ts";

test("the inbox opens worktrees that are not in the workspace, at their plan and at their reply", async () => {
  const repo = shop();
  const [cache, site] = [worktreeOf(repo, "cache"), repositoryBeside(repo, "site")];
  const code = await Workbench.open(repo);
  await code.status("Review").click();
  await submitPlan(cache, "Add a cache");
  await agentReplies(site, "It was asked for.");
  await code.status("shop · cache has a plan waiting, and 1 more").waitFor();
  await code.row("Inbox", /site · main.*1 unread reply/).waitFor();
  await code.screenshot("inbox");

  await code.row("Inbox", /shop · cache.*Add a cache/).click();
  await code.enterPlan("Add a cache");
  await code.page.keyboard.press("Enter");
  await code.until(async () => (await cache.json(["plan", "list"]))[0].state === "approved");

  await code.status("site · main has a reply").click();
  await code.thread("It was asked for.").waitFor();
  await code.row("Inbox", "unread").waitFor({ state: "detached" });
  await code.screenshot("inbox-visited");
  expect((await repo.run(["inbox", "--count"])).stdout).toBe("0\n");
});
