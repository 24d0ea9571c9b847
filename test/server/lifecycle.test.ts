import { expect, test } from "bun:test";
import { Repo } from "../support/repo.ts";

test("clients that start at once share one server", async () => {
  const repo = new Repo({ "a.txt": "a\n" });
  const statuses = await Promise.all([1, 2, 3, 4].map(() => repo.client().request("server/status", {})));
  expect(new Set(statuses.map((status) => status.pid)).size).toBe(1);
});

test("a client carries on with a new server after kill -9", async () => {
  const repo = new Repo({ "a.txt": "a\n" });
  const client = repo.client();
  const before = await client.request("server/status", {});
  await repo.killServer();
  expect((await client.request("server/status", {})).pid).not.toBe(before.pid);
});

test("an agent's connection cannot reset the review", async () => {
  const repo = new Repo({ "a.txt": "a\n" });
  await expect(repo.agent().request("server/reset", {})).rejects.toThrow("only the person");
});
