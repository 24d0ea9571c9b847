// Claude Code is not run. What its player and our hooks exchange, and what `setup` writes, must fit its published types.
import { expect, test } from "bun:test";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { PACKAGE_DIR } from "../../scripts/build-program.ts";
import { ClaudeRun, EXIT_PLAN_MODE, playedClaude, writePlan } from "../hooks/played-claude.ts";
import { tempDir } from "../support/repo.ts";
import { installed } from "./model.ts";
import { PLAN, REVISED } from "./person.ts";
import { begin, expectApproval, expectRejection } from "./scenarios.ts";

/** What the compiler says of values that are declared to be of the published types. */
function typeErrors(values: Record<string, unknown>): string {
  const dir = tempDir();
  const types = installed("types/node_modules/@anthropic-ai/claude-agent-sdk/sdk.d.ts").replace(/\.d\.ts$/, ".js");
  const declarations = Object.entries(values).map(
    ([type, value], index) => `export const value${index}: sdk.${type} = ${JSON.stringify(value, null, 1)};`,
  );
  writeFileSync(join(dir, "values.ts"), [`import type * as sdk from "${types}";`, ...declarations].join("\n"));
  const flags = ["--noEmit", "--strict", "--skipLibCheck", "--module", "preserve"];
  const tsc = Bun.spawnSync([join(PACKAGE_DIR, "node_modules/.bin/tsc"), ...flags, "values.ts"], { cwd: dir });
  return tsc.exitCode === 0 ? "" : `${tsc.stdout}${tsc.stderr}`;
}

test("the check refuses an answer that Claude Code's types do not have", () => {
  expect(typeErrors({ SyncHookJSONOutput: { decision: "deny" } })).toContain('"deny"');
});

test("every event, every answer and the settings fit Claude Code's published types", async () => {
  const person = await begin(playedClaude);
  const { repo } = person;
  await person.opensReview();
  const run = playedClaude.start(repo, { planMode: true });
  await run.does(writePlan(repo, PLAN));
  await expectRejection(person, run, EXIT_PLAN_MODE);
  await run.does(writePlan(repo, REVISED));
  await expectApproval(person, run, EXIT_PLAN_MODE);
  await person.comments("One more thing.");
  await run.does({ say: "Done." });
  await run.finishes();
  const attended = await ClaudeRun.opened(repo);
  await attended.command("/changes");
  for (const key of ["escape", "outage"]) {
    await attended.prompted();
    await attended.goesIdle(() => attended.presses(key));
    await attended.until(() => !attended.isAsked, "the request is given up");
  }

  const read = (...path: string[]) => readFileSync(join(repo.home, ...path), "utf8");
  const exchanges = Bun.JSONL.parse(read("exchanges.jsonl"));
  const settings = JSON.parse(read(".claude", "settings.json"));
  expect(new Set(exchanges.map(({ input }) => input.hook_event_name))).toEqual(new Set(Object.keys(settings.hooks)));
  expect(
    typeErrors({
      "HookInput[]": exchanges.map(({ input }) => input),
      "SyncHookJSONOutput[]": exchanges.map(({ output }) => output),
      Settings: settings,
      McpStdioServerConfig: JSON.parse(read(".claude.json")).mcpServers.lookover,
    }),
  ).toBe("");
});
