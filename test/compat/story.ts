// One review that uses everything Lookover stores, in a repository whose commits have the same ids on every machine.
import { numbered, Repo } from "../support/repo.ts";

const MOMENT = "2026-01-01T00:00:00Z";

export function storyRepo(): Repo {
  const repo = new Repo();
  Object.assign(repo.env, { GIT_AUTHOR_DATE: MOMENT, GIT_COMMITTER_DATE: MOMENT });
  return repo
    .write({ "a.txt": numbered(30), "b.txt": numbered(5, "b"), "old-name.txt": numbered(9, "moved") })
    .commit();
}

/** The working tree as the story leaves it. */
export function finishWork(repo: Repo): Repo {
  repo.git("mv", "old-name.txt", "new-name.txt");
  return repo.write({
    "a.txt": `inserted\n${numbered(30).replace("line 10\n", "second try\n")}`,
    "b.txt": numbered(6, "b"),
    "new.txt": "new\n",
    "picture.bin": new Uint8Array([0, 1, 2]),
  });
}

export async function playStory(repo: Repo): Promise<void> {
  const [person, agent] = [repo.client(), repo.agent("codex")];
  const session = { agent: "codex", id: "first" };
  const submit = async (markdown: string, from = session) =>
    (await agent.request("plan/submit", { markdown, session: from })).plan;

  const first = await submit("# Change a\n\nRewrite everything");
  await person.request("plan/comment", { id: first.id, revision: 1, body: "Too much", line: 3 });
  await person.request("plan/decide", { id: first.id, revision: 1, outcome: "rejected", reason: "Do less" });
  await agent.request("plan/delivered", { id: first.id, revision: 1 });
  const { id, revision } = await submit("# Change a\n\nChange `a.txt`");
  const markdown = "# Change a\n\nChange `a.txt` and `c.txt`";
  await person.request("plan/decide", { id, revision, outcome: "approved", markdown, comments: ["Go on"] });
  const rejected = await submit("# Another\n\nAnd more", { agent: "codex", id: "second" });
  await person.request("plan/decide", { id: rejected.id, revision: 1, outcome: "rejected", reason: "Not now" });
  await submit("# Still pending\n\nWaits", { agent: "codex", id: "third" });

  repo.write({ "a.txt": numbered(30).replace("line 10\n", "first try\n"), "b.txt": numbered(6, "b") });
  const add = async (place, body: string) => (await person.request("thread/add", { place, body })).id;
  const reworded = await add({ path: "a.txt", line: 10 }, "Reword this");
  await add({ path: "a.txt", line: 10, side: "old" }, "On the old side");
  await add({ path: "a.txt", line: 20, endLine: 22 }, "On a range, with 日本語");
  await add({ path: "old-name.txt", line: 4 }, "Follows a rename");
  await person.request("thread/resolve", { id: await add({ path: "b.txt" }, "On a file"), resolved: true });
  await agent.request("thread/reply", { id: reworded, body: "Will do" });
  await agent.request("context/delivered", await agent.request("context/get", { session }));
  await add({ path: "b.txt", block: 1 }, "On a block, not yet delivered");
  await person.request("thread/delete", { id: await add({ path: "b.txt", line: 1 }, "Deleted, and can be undone") });
  const draft = await person.request("draft/open", { place: { path: "a.txt", line: 5 } });
  await person.request("draft/save", { id: draft.id, text: "Half typed" });
  await person.request("review/markViewed", { path: "b.txt", viewed: true });
  await person.request("verdict/send", { verdict: "request-changes", summary: "See the comments" });
  finishWork(repo);
  await person.request("view/select", { scope: { kind: "worktree" }, path: "a.txt", line: 11, side: "new", block: 2 });
  person.close();
  agent.close();
}

/** All that can be read back of the story. */
export async function readBack(repo: Repo) {
  const person = repo.client();
  const plans = await person.request("plan/list", {});
  const paths = async (kind) =>
    (await person.request("review/snapshot", { scope: { kind } })).files.map((file) => file.path);
  const { files } = await person.request("review/snapshot", {});
  return {
    threads: await person.request("thread/list", { includeArchived: true }),
    drafts: await person.request("draft/list", {}),
    plans: await Promise.all(plans.map(({ id }) => person.request("plan/get", { id }))),
    revisions: await Promise.all(plans.map(({ id }) => person.request("plan/history", { id }))),
    coverage: await person.request("plan/coverage", {}),
    selection: await person.request("view/selection", {}),
    viewed: files.filter((file) => file.viewed).map((file) => file.path),
    sinceLook: await paths("since-look"),
    sincePlan: await paths("since-plan"),
    undone: await person.request("thread/undo", {}),
  };
}
