import { chmodSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { numbered, Repo } from "../support/repo.ts";
import { COMPACT, KEYS, Screen, type ScreenOptions, WIDE } from "../support/screen.ts";

export const SIZES = [
  ["160x45", WIDE],
  ["70x24", COMPACT],
] as const;

export const PLAN = "# Add a cache\n\n1. Change `a.txt`.\n2. Test it.\n";

/** The modal shows this once it takes keys. */
export const READY = "Enter approve";

/** Answers the question that a deciding key asks after typing. */
export const CONFIRM = KEYS.ctrl("y");

export const changedRepo = () => new Repo({ "a.txt": numbered(20) }).write({ "a.txt": `${numbered(20)}fresh\n` });

export async function openReview(repo: Repo, options: ScreenOptions = {}, sign: string | RegExp = "q quit") {
  const screen = new Screen(repo, [], options);
  await screen.shows(sign);
  return screen;
}

/** An agent session on the server's own protocol. */
export function planner(repo: Repo, agent = "claude") {
  const client = repo.agent(agent);
  const session = { agent, id: "s1" };
  return {
    submit: async (markdown = PLAN) => (await client.request("plan/submit", { markdown, session })).plan,
    decision: (id = "p1") => client.request("plan/wait", { id, timeoutMs: 45_000, session }),
    plan: (id = "p1") => client.request("plan/get", { id }),
    mayEdit: async () => (await client.request("gate/check", { session, tool: "edit" })).allowed,
  };
}

/** A review with a plan open over it. */
export async function openPlan(options: ScreenOptions = {}, markdown = PLAN, repo = changedRepo()) {
  const agent = planner(repo);
  await agent.submit(markdown);
  return { repo, agent, screen: await openReview(repo, options, READY) };
}

/** Esc, followed at once by another key, would be read as Alt with that key. */
export async function leaveField(screen: Screen, until: string | RegExp = READY): Promise<void> {
  screen.type(KEYS.escape);
  await screen.shows(until);
}

export function editorScript(repo: Repo, script: string): string {
  const file = join(repo.dir, "editor");
  writeFileSync(file, `#!/bin/sh\nfor file; do :; done\n${script}\n`);
  chmodSync(file, 0o755);
  return file;
}
