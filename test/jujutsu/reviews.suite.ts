import { expect, test } from "bun:test";
import { list } from "../diff/support.ts";
import { numbered } from "../support/repo.ts";
import { JjWorkspace } from "./workspace.ts";

test("a review goes on through jj commit and jj squash, and a change beside it has its own", async () => {
  const repo = new JjWorkspace("colocated", { a: "a\n" }).write({ a: "work\n" });
  const person = repo.client();
  const ids = async () => (await person.request("thread/list", {})).map(({ id }) => id);
  await person.request("thread/add", { place: { path: "a", line: 1 }, body: "why?" });
  repo.commit("work").write({ b: "b\n" });
  expect(await ids()).toEqual(["c1"]);
  repo.jj("squash");
  expect(await ids()).toEqual(["c1"]);
  repo.jj("new", "main");
  repo.write({ a: "unrelated\n" });
  expect(await ids()).toEqual([]);
  await repo.stopServer();
  repo.jj("new", "subject(work)");
  expect(await ids()).toEqual(["c1"]);
});

test("a review that is left goes by its own change, not by its parent's bookmark", async () => {
  const repo = new JjWorkspace("colocated", { a: "a\n" }).write({ a: "work\n" });
  const person = repo.client();
  await person.request("thread/add", { place: { path: "a", line: 1 }, body: "why?" });
  const change = repo.jj("log", "--no-graph", "-r", "@", "-T", "change_id.short(8)").trim();
  repo.jj("new", "main");
  expect((await person.request("review/list", {})).map(({ name }) => name)).toEqual(["main", change]);
});

test("a fix that is started on an earlier change of the stack is in the stack's review", async () => {
  const repo = new JjWorkspace("colocated", { a: "a\n" }).write({ a: "work\n" });
  const person = repo.client();
  await person.request("thread/add", { place: { path: "a", line: 1 }, body: "why?" });
  repo.commit("first").write({ b: "b\n" });
  await person.request("thread/add", { place: { path: "b", line: 1 }, body: "and this?" });
  repo.jj("new", "subject(first)");
  expect((await person.request("thread/list", {})).map(({ id }) => id)).toEqual(["c1", "c2"]);
});

test("a rebase onto a newer main brings nothing into since my last look", async () => {
  const repo = new JjWorkspace("not colocated", { a: numbered(20) }).write({ a: numbered(21) });
  const person = repo.client();
  await person.request("verdict/send", { verdict: "request-changes" });
  await repo.stopServer();
  repo.jj("describe", "-m", "work");
  repo.jj("new", "main");
  repo.write({ a: `theirs\n${numbered(20)}` }).jj("bookmark", "set", "main");
  repo.jj("rebase", "-r", "subject(work)", "-d", "main");
  repo.jj("edit", "subject(work)");
  expect([await list(person), await list(person, { kind: "since-look" })]).toEqual([["modified a +1 -0"], []]);
});
