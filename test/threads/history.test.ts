import { expect, test } from "bun:test";
import { chmodSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { finishRounds } from "../support/rounds.ts";
import { Review } from "./support.ts";

test("a start and a save run git as often after finished rounds as on the first day", async () => {
  const review = new Review();
  const { repo } = review;
  const log = join(repo.dir, "git.log");
  writeFileSync(join(repo.home, "git"), `#!/bin/sh\necho "$*" >> ${log}\nexec ${Bun.which("git")} "$@"\n`);
  chmodSync(join(repo.home, "git"), 0o755);
  repo.env.PATH = `${repo.home}:${repo.env.PATH}`;
  // How often the watcher asks for the status is a matter of timing.
  const otherCommands = async () => {
    await repo.stopServer();
    writeFileSync(log, "");
    repo.write({ "round.js": "saved\n" });
    await review.list();
    repo.write({ "round.js": "saved again\n" });
    await review.placements(undefined, "round.js");
    await review.list();
    return readFileSync(log, "utf8")
      .split("\n")
      .filter((line) => !line.includes(" status ")).length;
  };
  await finishRounds(repo, 0, 1);
  const first = await otherCommands();
  await finishRounds(repo, 1, 7);
  expect(await review.list(true)).toHaveLength(7);
  expect(await otherCommands()).toBeLessThanOrEqual(first);
});
