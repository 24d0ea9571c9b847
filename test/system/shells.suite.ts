import { expect, test } from "bun:test";
import { dirname } from "node:path";
import { LOOKOVER, Repo } from "../support/repo.ts";
import { Screen } from "../support/screen.ts";

const onPath = (repo: Repo) => ({ ...repo.env, PATH: `${dirname(LOOKOVER)}:${repo.env.PATH}` });

test("fish completes commands, flags and choices", () => {
  const env = onPath(new Repo());
  const offers = (typed: string) =>
    Bun.spawnSync(["fish", "-c", "lookover completions fish | source; complete -C $argv[1]", `lookover ${typed}`], {
      env,
    })
      .stdout.toString()
      .match(/^[^\t\n]+/gm);
  expect(offers("expo")).toEqual(["export"]);
  expect(offers("comment reo")).toEqual(["reopen"]);
  expect(offers("status --since")).toEqual(["--since-look", "--since-plan"]);
  expect(offers("comment add a.txt --side ")?.sort()).toEqual(["new", "old"]);
});

test("zsh completes commands, flags and choices", async () => {
  const repo = new Repo();
  const screen = new Screen(repo, [], { command: ["setsid", "--ctty", "--wait", "zsh", "-f"], env: onPath(repo) });
  screen.type("autoload compinit; compinit -u; source <(lookover completions zsh); PS1=$((6 * 7))'> '\r");
  await screen.shows("42>");
  screen.type("lookover comm\tad\ta.txt --sid\tol\t");
  await screen.shows("42> lookover comment add a.txt --side old");
});
