import { expect, test } from "bun:test";
import { branchWithCommits, playRound, playTurns } from "../reading/story.ts";
import { Workbench } from "./vscode/workbench.ts";

const drawnAfterLine = (code: Workbench, text: string) =>
  code.until(() =>
    code
      .editor()
      .evaluate(
        (editor, wanted) =>
          [...editor.querySelectorAll("[class*=ced-]")].some((each) =>
            getComputedStyle(each, "::after").content.includes(wanted),
          ),
        text,
      ),
  );

test("commits and turns are read one by one, with flags, moved code, a tree and filters", async () => {
  const repo = branchWithCommits();
  const code = await Workbench.open(repo);
  await code.status("Review").click();
  await code.row("Changes", "Read this branch's 2 commits").click();
  await code.choice(/Add one.*Because one was missing/s).click();
  await code.row("Changes", "Commit 1 of 2").waitFor();
  await code.row("Changes", "Because one was missing.").waitFor();
  await code.command("Lookover: Next Commit or Turn");
  await code.line("the second").waitFor();

  await playTurns(repo);
  await code.command("Lookover: List the Turns");
  await code.choice("Move the total out").click();
  await code.row("Changes", "Turn 1 of 2").waitFor();
  await code.command("Lookover: Show the Working Tree");
  await code.row("Changes", "1 flag").click();
  await code.choice("Test skipped").click();
  await drawnAfterLine(code, "Test skipped");
  await code.screenshot("flag");
  await code.command("Lookover: Which Turn Wrote This?");
  await code.toast("Turn 2: Make the tests pass").waitFor();
  await code.row("Changes", "total.js").click();
  await drawnAfterLine(code, "moved from cart.js:1");
  await code.command("Lookover: Go to the Other End");
  await code.tab("cart.js").waitFor();

  repo.write({ "deep/one.js": "one\n", "deep/two.js": "two\n" });
  await code.command("Lookover: Toggle Tree or List");
  await code
    .row("Changes", /^deep2 files/)
    .getByRole("checkbox")
    .click();
  await code.row("Changes", "2 viewed").waitFor();
  await code.command("Lookover: Toggle Only Unviewed Files");
  await code.row("Changes", "2 files hidden: unviewed").waitFor();
  await code.command("Lookover: Open All Files as One Stream");
  await code.page.locator(".multiDiffEntry", { hasText: "cart.test.js" }).waitFor();
  await code.screenshot("stream");
});

test("the round is walked: a thread is confirmed, and an undo is asked for", async () => {
  const repo = branchWithCommits();
  await playRound(repo);
  const code = await Workbench.open(repo);
  const says = (text: string) => code.view("Changes").getByText(text).waitFor();
  await code.status("Review").click();
  await code.line("mended").waitFor();
  await code.command("Lookover: Walk Through the Round");
  await says("Thread 1 of 2: Changed and resolved");
  await code.thread(/Mend 3.*Was and now/s).waitFor();
  await code.screenshot("round");
  await code.page.keyboard.press("Control+Alt+x");
  await says("Thread 2 of 2: Resolved with no change");
  await code.page.keyboard.press("Control+Alt+w");
  await says("Nobody asked for this");
  await code.command("Lookover: Ask the Agent to Undo");
  await code.status("1 comment").waitFor();
  const { threads } = await repo.client().request("round/get", {});
  expect(threads.map(({ confirmed }) => confirmed)).toEqual([true, false]);
  expect((await repo.json(["comment", "list"])).at(-1)).toMatchObject({ line: 28, resolved: false });
});
