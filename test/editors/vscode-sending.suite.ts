import { expect, test } from "bun:test";
import { Hooks } from "../hooks/support.ts";
import { numbered, Repo } from "../support/repo.ts";
import { Workbench } from "./vscode/workbench.ts";

const afterTool = async (claude: Hooks) => (await claude.send("PostToolBatch"))?.hookSpecificOutput.additionalContext;

test("the person sees who is there, chooses who gets a review and when, and is told how far it got", async () => {
  const repo = new Repo({ "a.txt": numbered(9) }).write({ "a.txt": `fresh\n${numbered(9)}` });
  const code = await Workbench.open(repo);
  const { keyboard } = code.page;
  const title = (text: string) => code.page.locator(".quick-input-title:visible", { hasText: text }).waitFor();
  const [claude, codex] = [new Hooks(repo, "claude", "s1"), new Hooks(repo, "codex", "s2")];
  await claude.prompt("mend the $(check) docs");
  await code.status("Claude Code working").waitFor();
  await code.status("Review").click();

  const box = await code.startComment("fresh");
  await keyboard.type("Why this?");
  await box.getByText("New comment on: fresh").waitFor();
  await code.screenshot("buttons");
  await code.press(box, "Hold");
  const thread = code.thread(/Line 1.*Why this\?/s);
  await thread.getByText("held until you send").waitFor();
  await code.status("1 comment, 1 held").waitFor();
  await code.closePanel();
  expect((await afterTool(claude)) ?? "").not.toContain("Why this?");
  await code.press(thread, "Stop Holding");
  await thread.getByText("not delivered yet").waitFor();
  await code.press(thread, "Send This Thread Now");
  await code.delivery("Claude Code gets the comment at its next step.").waitFor();
  expect(await afterTool(claude)).toContain("Why this?");
  await code.delivery("Claude Code has the comment.").waitFor();

  await code.startReply(thread);
  await keyboard.type("And that?");
  await code.press(thread, "Send Now");
  await code.delivery("gets the comment at its next step").waitFor();
  await code.press(thread, "Hold Until the Review Is Sent");
  await thread.getByText("held until you send").waitFor();

  await codex.prompt("add a cache");
  await codex.stop();
  await code.status("2 agents, 1 working").waitFor();
  await code.command("Lookover: Comment on the File");
  await title("Comment on a.txt");
  await keyboard.type("half a thought");
  await code.row("Threads", "half a thought").waitFor();
  await keyboard.press("Escape");
  await code.command("Lookover: Send the Review");
  await code.choice(/half a thought.*a\.txt.*1 draft will be left behind/s).waitFor();
  await code.choice("All 2 sessions").click();
  await title("Send the review to All 2 sessions");
  await code.choice(/Claude Code: mend the \$.\(check\) docs.*working/s).click();
  await title("Send the review to Claude Code");
  await code.screenshot("send");

  await claude.send("SessionEnd");
  await title("Choose who gets the review");
  await code.choice("Request changes").waitFor({ state: "hidden" });
  await code.choice(/Codex: add a cache.*idle, cannot be woken/s).click();
  await code.choice("Request changes").click();
  await code.answer("Request changes · Send the review to Codex: add a cache", "Two things");
  const stuck = code.delivery("Codex has not had the review. Type anything in its chat.");
  await stuck.waitFor();
  await code.screenshot("stuck");
  await code.reload();
  await stuck.waitFor();
  const told = await codex.prompt();
  for (const words of ["Two things", "And that?"]) expect(told).toContain(words);
  expect(told).not.toContain("half a thought");
  await code.delivery("Codex has the review.").waitFor();
});
