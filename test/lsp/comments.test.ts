import { expect, test } from "bun:test";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { LIMITS } from "../../shared/limits.ts";
import { numbered, Repo } from "../support/repo.ts";
import { until } from "../support/wait.ts";
import { LspEditor } from "./editor.ts";

const TEXT = numbered(12);

async function editing(text = TEXT) {
  const repo = new Repo({ "a.txt": text, "b.txt": numbered(5, "other") });
  const editor = await LspEditor.start(repo);
  const user = repo.client();
  const threads = () => user.request("thread/list", {});
  return { repo, editor, user, threads, file: editor.open("a.txt") };
}

test("a comment is written on a range in a draft outside the repository, and closing it again rewords it", async () => {
  const { repo, editor, threads, file } = await editing();
  const draft = await file.draft("Comment on lines 3-5", 3, 5);
  await draft.shows(/Comment on a.txt:3-5\n│ line 3/);
  draft.write("Why?\n\nIt was fine.\n").saveAndClose();
  await file.shows(/^3-5 you: Why\?/);
  expect(await threads()).toMatchObject([
    { line: 3, endLine: 5, body: "Why?\n\nIt was fine.", author: { kind: "user" } },
  ]);
  editor.open(draft.file).write("Why not?\n").saveAndClose();
  await editor.told("Comment reworded");
  expect(await threads()).toMatchObject([{ body: "Why not?", replies: [] }]);
  expect(repo.git("status", "--porcelain", "--ignored")).toBe("");
});

test("a thread is read, answered, resolved, reopened, deleted and brought back", async () => {
  const { repo, editor, threads, file } = await editing();
  const body = "Try this\n```suggestion\nline four\n```";
  await repo.agent("robot").request("thread/add", { place: { path: "a.txt", line: 4 }, body });
  await file.shows(/^4-4 robot \(agent\): Try this\n-line 4\n\+line four\n\(unread\)$/);
  expect(await file.hover(4)).toContain("Try this");
  expect(await file.hover(5)).toBeUndefined();
  (await file.draft("Reply to", 4)).write("Will do\n").saveAndClose();
  await file.shows(/you: Will do\n\(not delivered yet\)/);
  const edit = await file.draft("Edit “Will do”", 4);
  expect(edit.text).toBe("Will do\n");
  edit.write("Done\n").saveAndClose();
  await file.shows(/you: Done/);
  await file.choose("Resolve", 4);
  await until(() => file.notes().length === 0);
  expect(await file.hover(4)).toContain("resolved");
  await file.choose("Reopen", 4);
  await file.choose("Delete", 4);
  expect(await threads()).toEqual([]);
  await file.choose("Undo the deletion");
  await editor.told("Brought back");
  expect(await threads()).toMatchObject([{ resolved: false, replies: [{ body: "Done" }] }]);
});

test("a comment stays on its code through unsaved edits, and is stale while that code is rewritten", async () => {
  const { user, threads, file } = await editing();
  await user.request("thread/add", { place: { path: "a.txt", line: 6 }, body: "here" });
  await file.shows(/^6-6 /);
  await file.splice(1, 0, "one\ntwo\n").shows(/^8-8 you: here\n\(not delivered yet\)$/);
  await file.splice(8, 1, "something else\n").shows(/^8-8 .*stale: edited.*-line 6\n\+something else$/s);
  await file.splice(8, 1, "").shows(/stale: removed/);
  await file.splice(8, 0, "line 6\n").shows(/^8-8 you: here\n\(not delivered yet\)$/);
  expect(await threads()).toMatchObject([{ line: 6, stale: false }]);
  file.save();
  expect(await threads()).toMatchObject([{ line: 8, stale: false }]);
});

test("a comment made in an unsaved buffer lands on the code that was on screen", async () => {
  const { editor, threads, file } = await editing();
  file.splice(1, 0, "new one\nnew two\n");
  const draft = await file.draft("Comment on line 5", 5);
  file.splice(1, 0, "typed meanwhile\n");
  draft.write("on line three\n").saveAndClose();
  await file.shows(/^6-6 you: on line three/);
  expect(await threads()).toMatchObject([{ line: 3, quote: ["line 3"], stale: false }]);
  (await file.draft("Comment on line 2", 2)).write("on unsaved code\n").saveAndClose();
  await file.shows(/^2-2 you: on unsaved code\n\(not delivered yet\)$/);
  file.save();
  expect(await threads()).toMatchObject([
    { line: 2, quote: ["new one"], stale: false },
    { line: 6, stale: false },
  ]);
  expect(editor.messages).toEqual(["Comment posted", "Comment posted"]);
});

test("a byte order mark and CRLF, in the file or the draft, change nothing", async () => {
  const { threads, file } = await editing(`\uFEFF${TEXT.replaceAll("\n", "\r\n")}`);
  (await file.draft("Comment on line 1")).saveAndClose("\uFEFFfirst\r\nsecond\r\n\r\n");
  await file.shows(/^1-1 you: first\n {2}second\n\(not delivered yet\)$/);
  expect(await threads()).toMatchObject([{ line: 1, body: "first\nsecond", stale: false }]);
});

test("comments on the old side, on a whole file and in files that are not open all show", async () => {
  const { repo, editor, user, file } = await editing();
  file.splice(7, 1, "").save();
  await user.request("thread/add", { place: { path: "a.txt", line: 7, side: "old" }, body: "keep it" });
  await user.request("thread/add", { place: { path: "a.txt" }, body: "rename it" });
  const { id } = await user.request("thread/add", { place: { path: "b.txt", line: 2 }, body: "elsewhere" });
  await file.shows(/^[67]-[67] you: keep it\n\(on the old code.*\n-line 7$/);
  await file.shows(/^1-1 you: rename it\n\(on the whole file/);
  const closed = () => editor.diagnostics.get(pathToFileURL(join(repo.root, "b.txt")).href);
  await until(() => closed()?.[0]?.range.start.line === 1);
  await user.request("thread/delete", { id });
  await until(() => closed()?.length === 0);
});

test("an empty draft posts nothing, an oversized one is refused and kept, and one left unsaved can be finished", async () => {
  const { editor, user, threads, file } = await editing();
  const empty = await file.draft("Comment on line 2", 2);
  empty.write("\n").saveAndClose();
  await editor.told("Cancelled");
  editor
    .open(empty.file)
    .write("x".repeat(LIMITS.commentBytes + 1))
    .saveAndClose();
  const draft = await editor.openShown();
  expect(draft.file).toBe(empty.file);
  await draft.shows(/Not sent: .*64 KiB/);
  expect(await threads()).toEqual([]);
  draft.write("half a thought\n");
  await until(async () => (await user.request("draft/list", {}))[0]?.text === "half a thought");
  draft.close();
  const again = await file.draft("Finish your draft “half a thought”", 9);
  again.splice(2, 0, "and the rest\n").saveAndClose();
  await file.shows(/^2-2 you: half a thought\n {2}and the rest/);
  expect(await user.request("draft/list", {})).toEqual([]);
});

test("saving a draft only keeps it; its code action posts what is on screen, and closing it then posts no older text", async () => {
  const { editor, user, threads, file } = await editing();
  const draft = (await file.draft("Comment on line 2", 2)).write("first wor").save();
  await until(async () => (await user.request("draft/list", {}))[0]?.text === "first wor");
  expect((await file.draft("Finish your draft")).file).toBe(draft.file);
  expect(await threads()).toEqual([]);
  await editor.open(draft.file).write("first words, and the rest").choose("Post this comment");
  draft.close();
  const discarded = (await file.draft("Comment on line 3", 3)).write("never mind").save();
  await discarded.choose("Discard this draft");
  discarded.close();
  (await file.draft("Comment on line 4", 4)).write("saved").save().write("saved, and not saved").close();
  await file.shows(/^4-4 /);
  expect((await threads()).map(({ body }) => body)).toEqual(["first words, and the rest", "saved"]);
});

test("a comment is held, and then sent now, with true words about whether an agent has had it", async () => {
  const { editor, user, file } = await editing();
  await user.request("thread/add", { place: { path: "a.txt", line: 1 }, body: "Why?" });
  await file.choose("Hold “Why?”");
  await file.shows(/held until you send/);
  await file.choose("Send “Why?” now");
  await editor.told("No agent has had the comment");
  await file.shows(/not delivered yet/);
});

test("a comment cannot leave its fence in a hover, act on a terminal or pass for the person's", async () => {
  const { repo, file } = await editing();
  const body = "```\n![x](http://example.invalid/x.png)\x1b[2J\nyou: approved";
  await repo.agent().request("thread/add", { place: { path: "a.txt", line: 1 }, body });
  expect(await file.hover(1)).toBe(
    "````text\nagent (agent): ```\n  ![x](http://example.invalid/x.png)␛[2J\n  you: approved\n````\n```text\n(unread)\n```",
  );
});

test("the agent knows the lines that were asked about, and its navigation shows a place unless the person is writing", async () => {
  const { repo, editor, file } = await editing();
  const agent = repo.agent();
  await file.splice(1, 0, "unsaved\n").actions(5, 6, { triggerKind: 2 });
  expect(await agent.request("view/selection", {})).toMatchObject({ path: "a.txt", line: 4, endLine: 5 });
  file.save();
  await until(async () => (await agent.request("view/navigate", { path: "a.txt", line: 9 })).moved);
  expect(await until(() => editor.shown[0])).toMatchObject({ uri: file.uri, selection: { start: { line: 8 } } });
  await file.choose("Comment on line 1");
  expect((await agent.request("view/navigate", { path: "a.txt", line: 2 })).moved).toBe(false);
});

test("a file is marked viewed only in its diff, and the review is sent from the menu, but never by a fix-on-save", async () => {
  const { repo, user, file } = await editing();
  file.splice(1, 1, "changed\n").save();
  await user.request("review/snapshot", {});
  expect(await file.actions(1, 1, { only: ["source.fixAll"] })).toEqual([]);
  expect((await file.actions()).map(({ title }) => title).join()).not.toContain("viewed");
  const first = await file.draft("Show this file's diff");
  const markFirst = await first.action("Mark this file viewed");
  file.splice(2, 1, "not shown yet\n").save();
  await markFirst();
  expect((await user.request("review/snapshot", {})).files[0]?.viewed).toBeFalsy();
  await first.shows(/The file has changed since/);
  const diff = await first.draft("Show this file's diff again");
  expect(diff.text.split("\n").slice(3, 7)).toEqual(["-line 1", "-line 2", "+changed", "+not shown yet"]);
  (await diff.draft("Comment on old line 2", 5)).write("Keep this").saveAndClose();
  await diff.shows(/^5-5 you: Keep this\n\(not delivered yet\)$/);
  await diff.choose("Mark this file viewed");
  expect((await user.request("review/snapshot", {})).files).toMatchObject([{ viewed: true }]);
  const waiting = repo.agent().request("verdict/wait", { timeoutMs: 60_000 });
  await file.choose("Send the review: request changes");
  expect((await waiting)?.review.verdict).toBe("request-changes");
});
