// What the shared scenarios need of an agent, real or played.

import { expect } from "bun:test";
import { readFileSync, writeFileSync } from "node:fs";
import type { Repo } from "../support/repo.ts";

/** One answer of the model. */
export type Action =
  | { say: string }
  | { shell: string }
  | { write: string; content: string }
  | { ours: "review" | "plan_review"; args: object }
  | { native: string; namespace?: string; args: object };

/** One agent process at work on one prompt. A request is all the text that the model is given. */
export interface Run {
  request(): Promise<string>;
  /** Answers the open request, and returns the next. */
  does(action: Action): Promise<string>;
  /** Answers in words, and returns once the agent has stopped. It fails if the model is asked again. */
  finishes(): Promise<void>;
}

export interface Agent {
  name: string;
  /** Writes the agent's own test settings, then runs `lookover setup`. */
  setUp(repo: Repo, flags?: string[]): Promise<void>;
  /** Makes a call of our tools time out after this long. */
  limitTools(repo: Repo, seconds: number): void;
  /** `resume` is the id of an earlier session. Only agents that load a plugin are asked for that. */
  start(repo: Repo, options?: { prompt?: string; planMode?: boolean; resume?: string }): Run | Promise<Run>;
}

export async function runSetup(repo: Repo, target: string, flags = ["--trust"]): Promise<void> {
  expect(await repo.run(["setup", target, ...flags])).toMatchObject({ code: 0, stderr: "" });
}

export function replaceIn(file: string, pattern: RegExp, replacement: string): void {
  const text = readFileSync(file, "utf8");
  expect(text).toMatch(pattern);
  writeFileSync(file, text.replace(pattern, replacement));
}
