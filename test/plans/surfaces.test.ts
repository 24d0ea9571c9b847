// VS Code plays the same scenario in test/editors/vscode-plans.suite.ts.
import { expect, test } from "bun:test";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { type Document, LspEditor } from "../lsp/editor.ts";
import { KEYS, Screen } from "../support/screen.ts";
import { until } from "../support/wait.ts";
import { CONFIRM, changedRepo, leaveField, openReview, READY } from "../tui/plan-support.ts";
import { FIRST_LINE, playScenario } from "./scenario.ts";

test("the terminal follows the plan's rules", async () => {
  const repo = changedRepo();
  const screen = await openReview(repo);
  await playScenario(repo, {
    open: () => screen.shows(READY),
    offersSendBack: async () => screen.has("send back"),
    async editAndSendBack() {
      screen.type(`e${KEYS.paste(FIRST_LINE)}`);
      await screen.shows("editing line 2");
      await leaveField(screen);
      screen.type(`s${CONFIRM}`);
      await screen.shows("Plan sent back");
    },
    showsChanges(wanted) {
      screen.type("d");
      return screen.shows(wanted);
    },
    says: (wanted) => screen.shows(wanted),
    approve: async () => screen.type(KEYS.enter),
  });
});

test("a plain editor follows the plan's rules", async () => {
  const repo = changedRepo();
  const editor = await LspEditor.start(repo);
  let plan: Document;
  const says = (wanted) =>
    until(async () => wanted.test(`${plan.notes()} ${(await plan.hover(1))?.replaceAll("\\", "")}`));
  await playScenario(repo, {
    open: async () => (plan = await editor.openShown()),
    offersSendBack: async () => (await plan.actions()).some(({ title }) => title.startsWith("Send the plan back")),
    editAndSendBack: () => plan.splice(1, 0, FIRST_LINE).save().choose("Send the plan back with your edits"),
    showsChanges: says,
    says,
    approve: () => plan.choose("Approve the plan"),
  });
});

test("the command line follows the plan's rules", async () => {
  const repo = changedRepo();
  const inTerminal = (...args) => new Screen(repo, ["plan", ...args]).process.exited;
  const printed = async (command) => (await repo.run(["plan", command, "p1"])).stdout;
  await playScenario(repo, {
    open: async () => {},
    offersSendBack: async () => (await inTerminal("edit", "p1")) === 0,
    async editAndSendBack() {
      const file = join(repo.dir, "edited.md");
      writeFileSync(file, FIRST_LINE + (await repo.json(["plan", "show", "p1"])).markdown);
      await inTerminal("edit", "p1", "--file", file);
    },
    showsChanges: (wanted) => until(async () => wanted.test(await printed("diff"))),
    says: (wanted) => until(async () => wanted.test((await printed("show")) + (await printed("drafts")))),
    async approve() {
      expect((await repo.run(["status"])).stdout).toContain("is pending, and nobody is listening");
      await inTerminal("approve", "p1");
    },
  });
});
