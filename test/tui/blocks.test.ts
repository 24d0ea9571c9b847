import { expect, test } from "bun:test";
import { numbered, Repo } from "../support/repo.ts";
import { openViewer, reworded, threadsOf } from "./viewer.ts";

test("with whitespace hidden, a comment on a diff block is on the block that is shown", async () => {
  const repo = new Repo({ "a.txt": numbered(200) }).write({ "a.txt": reworded(100).replace("line 5\n", "  line 5\n") });
  const screen = await openViewer(repo);
  screen.type("W");
  await screen.shows(/whitespace hidden[\s\S]*block 1\/1/);
  await screen.press("l97\r", "97 97 line 97");
  screen.type("kcwhy?\r");
  await screen.shows("1 comment");
  expect(await threadsOf(repo)).toMatchObject([{ block: 1, quote: ["line 100 changed"] }]);
});
