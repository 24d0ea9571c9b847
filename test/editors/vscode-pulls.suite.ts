import { expect, test } from "bun:test";
import { Hooks } from "../hooks/support.ts";
import { ownPull, PRICE, theirPull } from "../pulls/support.ts";
import type { Repo } from "../support/repo.ts";
import { Workbench } from "./vscode/workbench.ts";

const openWithGh = (repo: Repo) =>
  Workbench.open(repo, {
    env: {
      ...Object.fromEntries(Object.entries(repo.env).filter(([name]) => /^(GH_|DO_NOT|PATH)/.test(name))),
      // As when it is started from a shell. Otherwise VS Code takes PATH from a login shell.
      VSCODE_CLI: "1",
    },
  });

test("somebody else's pull request is opened, commented and reviewed", async () => {
  const { repo, github } = theirPull();
  github.addThread({ path: "price.js", line: 10 }, "Why round here?");
  const code = await openWithGh(repo);
  await code.command("Lookover: Open a Pull Request");
  await code.answer("Open a pull request", "7");
  await code.row("Changes", "Rounds every price.").waitFor();
  await code.thread(/bob.*colleague.*Why round here/s).waitFor();
  await code.screenshot("pull-request");
  await code.row("Changes", "tax.js").click();
  await code.comment("tax 21", "One too many?");
  await code.thread("not posted yet").waitFor();
  await code.command("Lookover: Send the Review");
  await code.choice(/tax\.js:21.*One too many/s).waitFor();
  await code.screenshot("pull-request-post");
  await code.page.keyboard.press("Enter");
  await code.choice("Approve").click();
  await code.answer("Approve · Post to #7", "Fine by me");
  await code.toast("Posted a review with 1 comment").waitFor();
  expect(github.mine).toEqual(["Fine by me", "One too many?"]);
});

test("a colleague's thread is brought here, handed to the agent, checked and resolved on the pull request", async () => {
  const { repo, github, person } = ownPull();
  const thread = github.addThread({ path: "price.js", line: 10 }, "Floor it.");
  const code = await openWithGh(repo);
  await code.status("Review").click();
  // The side bar takes the focus, which would close the palette.
  await code.page.locator(".part.sidebar:focus-within").waitFor();
  await code.command("Lookover: Bring the Pull Request's Threads");
  await code.press(code.toast("1 open thread"), "Hand All to the Agent");
  await code.until(async () => !(await person.request("thread/list", {}))[0].unshared);
  expect(await new Hooks(repo, "claude").prompt()).toContain("Floor it.");
  repo.write({ "price.js": PRICE.replace("rounded 10", "floored 10") });
  await code.row("Threads", /Floor it.*stale/).click();
  await code.press(code.thread(/Was and now.*floored/s), "Resolve");
  await code.until(async () => (await person.request("thread/list", {}))[0].resolved);
  await code.command("Lookover: Post to the Pull Request");
  await code.choice("Resolve bob's thread").waitFor();
  await code.page.keyboard.press("Enter");
  await code.answer("Comment · Post to #7", "");
  await code.toast("Posted 1 resolution").waitFor();
  expect(thread.isResolved).toBe(true);
});
