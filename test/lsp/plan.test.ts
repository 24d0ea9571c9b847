import { expect, test } from "bun:test";
import { writeFileSync } from "node:fs";
import { numbered, Repo } from "../support/repo.ts";
import { LspEditor } from "./editor.ts";

const PLAN = "# Add a cache\n\n1. Measure\n2. Cache\n";

async function reviewing() {
  const repo = new Repo({ "a.txt": numbered(5) });
  const editor = await LspEditor.start(repo);
  const agent = repo.agent("robot");
  const submit = async (markdown: string) =>
    (await agent.request("plan/submit", { markdown, session: { agent: "robot", id: "one" } })).plan;
  const { id } = await submit(PLAN);
  const current = () => agent.request("plan/get", { id });
  return { repo, editor, submit, current, plan: await editor.openShown() };
}

test("a plan opens as a document, and is approved with the person's comments", async () => {
  const { editor, current, plan } = await reviewing();
  expect(plan.text).toBe(PLAN);
  await plan.shows(/waits for your decision/);
  expect(await plan.hover(1)).toContain("from robot");
  expect((await plan.actions())[0]?.title).toStartWith("Comment");
  const draft = await plan.draft("Comment on line 4", 4);
  await draft.write("Bound it\n").choose("Post this comment");
  await plan.shows(/^4-4 you: Bound it$/);
  draft.write("Bound its size\n").saveAndClose();
  await editor.told("Comment reworded");
  await plan.choose("Approve the plan");
  expect(await current()).toMatchObject({
    state: "approved",
    edited: false,
    comments: [{ body: "Bound its size", line: 4, quote: ["2. Cache"] }],
  });
  await plan.shows(/This plan was approved/);
  await editor.told("Plan approved");
});

test.each([
  ["Approve the plan with your edits", "approved"],
  ["Send the plan back", "edited"],
])("“%s” carries what was saved, and is refused while there are unsaved edits", async (title, state) => {
  const { editor, current, plan } = await reviewing();
  await plan.splice(5, 0, "3. Test\n").choose(title);
  await editor.told("save the plan first");
  expect((await current()).state).toBe("pending");
  await plan.save().choose(title);
  expect(await current()).toMatchObject({ state, edited: true, markdown: `${PLAN}3. Test\n` });
});

test("a comment whose line was deleted does not move to its twin", async () => {
  const { editor, submit } = await reviewing();
  await submit("# Twins\n\n- Test\n- Cache\n- Test\n");
  const plan = await editor.openShown();
  (await plan.draft("Comment on line 3", 3)).write("Which tests?").saveAndClose();
  await plan.shows(/^3-3 you: Which tests\?$/);
  await plan.splice(3, 1, "").shows(/^1-1 you: Which tests\?\n│ - Test$/);
});

test("a plan saved again with other line endings is not an edit", async () => {
  const { current, plan } = await reviewing();
  await plan.write(PLAN.replaceAll("\n", "\r\n")).save(`\uFEFF${plan.text}`).choose("Approve the plan");
  expect(await current()).toMatchObject({ state: "approved", edited: false, markdown: PLAN });
});

test("a rejection takes its reason from a draft, and the person can then release the gate", async () => {
  const { editor, current, plan } = await reviewing();
  const draft = (await plan.draft("Reject the plan")).write("Use").save();
  await draft.shows(/Save and close to reject/);
  expect((await current()).state).toBe("pending");
  draft.write("Use a queue\n").saveAndClose();
  await editor.told("Plan rejected");
  expect(await current()).toMatchObject({ state: "rejected", reason: "Use a queue", holdsGate: true });
  await editor.open("a.txt").choose("Release the gate");
  expect((await current()).holdsGate).toBe(false);
});

test("saving a plan, closing it and losing the editor decide nothing", async () => {
  const { repo, editor, current, plan } = await reviewing();
  plan.save().close();
  const again = await editor.open("a.txt").draft("Open the plan “Add a cache”");
  expect(again.file).toBe(plan.file);
  await again.hover(1);
  editor.process.kill("SIGKILL");
  const reopened = await (await LspEditor.start(repo)).openShown();
  expect((await current()).state).toBe("pending");
  await reopened.choose("Close the plan without deciding");
  expect((await current()).state).toBe("closed");
});

test("an approval counts only for the text and the revision that were on screen", async () => {
  const { editor, submit, current, plan } = await reviewing();
  const approve = await plan.action("Approve the plan");
  writeFileSync(plan.file, `${PLAN}3. Something unseen\n`);
  await approve();
  await editor.told("Not decided");
  plan.write(`${PLAN}3. Reloaded behind the menu\n`).save();
  await approve();
  await editor.told("the text changed");
  plan.write(PLAN).save();
  await submit("# Add a cache\n\n1. Drop the table\n");
  await approve();
  expect(await current()).toMatchObject({ state: "pending", revision: 2 });
  await plan.shows(/Revision 2 has replaced this one/);
  expect((await editor.openShown()).text).toContain("Drop the table");
});

test("a plan that arrives during typing is announced, and opens once the comment is posted", async () => {
  const repo = new Repo({ "a.txt": numbered(5) });
  const editor = await LspEditor.start(repo);
  const file = editor.open("a.txt");
  const draft = (await file.draft("Comment on line 1")).write("still typ");
  const user = repo.client();
  const { plan } = await user.request("plan/submit", { markdown: PLAN });
  await editor.told("waits for you");
  await file.hover(1);
  expect(editor.shown).toEqual([]);
  draft.write("still typing\n").saveAndClose();
  const document = await editor.openShown();
  await user.request("plan/decide", { id: plan.id, revision: 1, outcome: "closed" });
  await document.shows(/closed without a decision/);
  expect((await document.actions()).map(({ title }) => title)).toEqual([]);
});
