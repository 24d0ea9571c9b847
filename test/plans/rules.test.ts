import { expect, test } from "bun:test";
import { review } from "./support.ts";

test.each([
  ["moves down with its line", "new\na\nb\nc\n", "line 3"],
  ["stays on its line when that is rewritten", "A\nB\nC\n", "line 2"],
  ["covers the lines that replaced its own", "a\nb1\nb2\nc\n", "lines 2-3"],
  ["says so when its line is gone", "a\nc\n", "lines that were since removed"],
])("at the person's edit, a comment %s", async (_, markdown, place) => {
  const { agent, person, decide } = review();
  const plan = await agent().submit("a\nb\nc\n");
  await person.request("plan/comment", { id: "p1", revision: 1, line: 2, body: "Why?" });
  expect((await decide(plan, "edited", { markdown })).instruction).toContain(`- On ${place}:\n  | b\n  > Why?`);
});

test("the agent gets the selected words with a short line around them, and the whole of a long line", async () => {
  const { agent, decide } = review();
  const long = `${"Some words. ".repeat(60)}The end.`;
  const plan = await agent().submit(`| a.ts | Drop |\n\n${long}\n`);
  const comments = [
    { body: "No", line: 1, words: "Drop" },
    { body: "Really?", line: 3, words: "The end." },
    { body: "Long", line: 3 },
  ];
  expect((await decide(plan, "closed", { comments })).instruction).toEndWith(
    `- On line 1:\n  | Drop\n  > No\n  Those words are in:\n  | | a.ts | Drop |
- On line 3:\n  | The end.\n  > Really?\n- On line 3:\n  | ${long}\n  > Long`,
  );
});

test("text that is put aside, or overtaken by a revision or a decision, goes with nothing and can be had back", async () => {
  const { repo, agent, person, decide } = review();
  const claude = agent();
  const type = (id, text) => person.request("draft/save", { id: `plan:p1:${id}`, text });
  const restore = ({ id: draftId }) => person.request("plan/restore", { id: "p1", draftId });
  await claude.submit();
  await type("1:markdown", "# Mine");
  await type("1:comment", "half");
  await type("1:comment:lines", "4\n2. Test it.");
  const aside = await person.request("plan/putAside", { id: "p1", revision: 1, field: "markdown" });
  expect([aside.edit, aside.unsent]).toMatchObject([undefined, [{ field: "markdown", text: "# Mine" }]]);
  await type("1:markdown", "# Other");
  expect(await restore(aside.unsent[0])).toMatchObject({ edit: "# Mine", unsent: [{ text: "# Other" }] });

  const revised = await claude.submit("# Two");
  const { actions, unsent } = await person.request("plan/review", { id: "p1" });
  expect(actions).not.toContain("send-back");
  const { comment } = await restore(unsent.find(({ field }) => field === "comment"));
  expect(comment).toEqual({ body: "> 2. Test it.\n\nhalf" });

  await type("2:markdown", "# Late");
  await type("2:reason", "too s");
  const approved = await decide(revised, "approved", { withDrafts: true });
  expect([approved.edited, approved.reason, approved.comments]).toMatchObject([false, undefined, [comment]]);
  const { stdout } = await repo.run(["plan", "drafts", "p1"]);
  for (const text of ["edit, revision 2:\n# Late", "too s", "# Mine", "# Other"]) expect(stdout).toContain(text);
});

test("the plan that has waited longest comes up first", async () => {
  const { agent, person } = review();
  await agent().submit();
  await agent({ agent: "codex", id: "c" }).submit();
  await agent().submit("# Again");
  expect((await person.request("plan/queue", {})).map(({ id }) => id)).toEqual(["p2", "p1"]);
});

test("from the command line, a changed plan revises a refused one with its title, or the one that it names", async () => {
  const { repo, agent, person, decide } = review();
  const submit = async (markdown, revises?) => (await person.request("plan/submit", { markdown, revises })).plan;
  await decide(await submit("# A\none"), "rejected");
  expect(await submit("# A\ntwo")).toMatchObject({ id: "p1", revision: 2, state: "pending" });
  expect(await submit("# A\nthree")).toMatchObject({ id: "p2", revision: 1 });
  const named = await repo.run(["plan", "submit", "-", "--revises", "p1", "--no-wait", "--json"], { input: "# B" });
  expect(JSON.parse(named.stdout)).toMatchObject({ id: "p1", revision: 3 });
  await expect(submit("# C", (await agent().submit()).id)).rejects.toThrow("only that agent revises it");
});
