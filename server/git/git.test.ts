// The three details of simple-git that `Git.bytes` relies on. A new version of it must pass these.
import { expect, spyOn, test } from "bun:test";
import { Repo } from "../../test/support/repo.ts";
import { Git, GitFailure, TooMuchOutput } from "./git.ts";
import { TimeLimit } from "./time-limit.ts";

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

test("a command that hangs fails in time, though its child keeps the output open, and gets longer next time", async () => {
  const repo = new Repo({ a: "a\n" });
  // The child ends once the test's folder is removed.
  repo.git("config", "alias.hang", `!while [ -d ${repo.root} ]; do sleep 0.2; done`);
  const git = Object.assign(gitIn(repo), { timeLimit: new TimeLimit(0.1) });
  await expect(git.text(["hang"])).rejects.toThrow("git hang did not finish in 0.1 s");
  await expect(git.text(["hang"])).rejects.toThrow("git hang did not finish in 0.2 s");
});
