import { expect, test } from "bun:test";
import { execFileSync } from "node:child_process";
import { setupTargets } from "../../bridge/main.ts";
import { Repo } from "../support/repo.ts";

async function bashOffers(...typed: string[]) {
  const script = (await new Repo().run(["completions", "bash"])).stdout;
  const complete = `COMP_WORDS=(lookover "$@"); COMP_CWORD=$#; _lookover; echo "\${COMPREPLY[*]}"`;
  return execFileSync("bash", ["-c", `${script}\n${complete}`, "bash", ...typed], { encoding: "utf8" })
    .trim()
    .split(" ");
}

test("bash completes commands, flags and choices", async () => {
  expect(await bashOffers("sta")).toEqual(["status"]);
  expect(await bashOffers("--since")).toEqual(["--since-look", "--since-plan"]);
  expect(await bashOffers("-C", "dir", "comment", "re")).toEqual(["reply", "resolve", "reopen"]);
  expect(await bashOffers("comment", "add", "a.txt", "--side", "")).toEqual(["old", "new"]);
});

test("setup offers exactly the targets that exist", async () => {
  const offered = (await bashOffers("setup", "")).filter((word) => !word.startsWith("-"));
  expect(offered.toSorted()).toEqual((await setupTargets()).map((target) => target.name).toSorted());
});
