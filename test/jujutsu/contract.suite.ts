import { expect, test } from "bun:test";
import { change, keepsTheContract } from "../diff/contract.ts";
import { WORKTREE } from "../diff/support.ts";
import { LOOKOVER } from "../support/repo.ts";
import { Screen } from "../support/screen.ts";
import { JjWorkspace } from "./workspace.ts";

keepsTheContract("Jujutsu", async (before, after) => {
  const repo = change(new JjWorkspace("an added workspace", before), before, after);
  repo.jj("status");
  return { repo, scope: WORKTREE, save: (files) => repo.write(files) };
});

test("as jj's pager, a diff opens in the review", async () => {
  const repo = new JjWorkspace("not colocated", { a: "one\n" }).write({ a: "two\n" });
  const settings = [`--config=ui.pager=${JSON.stringify([LOOKOVER, "pager"])}`, "--config=ui.diff-formatter=:git"];
  const screen = new Screen(repo, [], { command: ["jj", ...settings, "show"] });
  await screen.shows(/Patch from the pager[\s\S]*two/);
  screen.type("q");
  expect(await screen.process.exited).toBe(0);
});
