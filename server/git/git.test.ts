// The three details of simple-git that `Git.bytes` relies on. A new version of it must pass these.
import { expect, spyOn, test } from "bun:test";
import { Repo } from "../../test/support/repo.ts";
import { Git, GitFailure, TooMuchOutput } from "./git.ts";

const BYTES = Buffer.from([0xff, 0, 0xe9, 13, 10]);

function gitIn(repo: Repo): Git {
  return new Git(repo.root, repo.places.stateDir);
}

test("the error hook gives the exit code, and the output as bytes", async () => {
  const git = gitIn(new Repo({ binary: BYTES }));
  expect(await git.bytes(["cat-file", "blob", "HEAD:binary"])).toEqual(BYTES);
  const missing = ["rev-parse", "--verify", "--quiet", "nothing"];
  expect(await git.text(missing, { accept: [1] })).toBe("");
  await expect(git.text(missing, { accept: [128] })).rejects.toBeInstanceOf(GitFailure);
});

test("closing the output stream stops a command that prints too much", async () => {
  const git = gitIn(new Repo({ large: "x".repeat(1_000_000) }));
  await expect(git.bytes(["cat-file", "blob", "HEAD:large"], { mostBytes: 10 })).rejects.toBeInstanceOf(TooMuchOutput);
});

test("an empty chunk of output spares a silent command the library's 50 ms sleep", async () => {
  const git = gitIn(new Repo({ a: "a\n" }));
  using timers = spyOn(globalThis, "setTimeout");
  expect(await git.text(["status", "--short"])).toBe("");
  expect(timers.mock.calls.filter(([, delay]) => delay === 50)).toEqual([]);
});
