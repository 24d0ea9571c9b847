// Looking for what was posted before is only enough while nothing else is being posted: by another window, by a `gh`
// that outlived its Lookover, or by a request that the forge is still working on.

import { existsSync, linkSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import * as z from "zod/mini";
import { codeOf, Failure } from "../errors.ts";
import type { OnWriter } from "../forge/forge.ts";
import { Refusal } from "../forge/forge.ts";
import { readJson, writeJson } from "../sessions/files.ts";
import { runningProcess } from "../system/processes.ts";

/** GitHub gives a request up after ten seconds. */
const REQUEST_MS = 10_000;
const WRITER_PATIENCE_MS = 130_000;
const POLL_MS = 50;

const Holder = z.object({ pid: z.number(), start: z.optional(z.string()), at: z.number() });
type Holder = z.infer<typeof Holder>;

const holderFor = (pid: number): Holder => ({ pid, start: runningProcess(pid)?.start, at: Date.now() });
const isRunning = (holder: Holder | undefined): boolean =>
  holder?.start !== undefined && runningProcess(holder.pid)?.start === holder.start;

/** Names the last write whose outcome is not known. */
export const unsettledFile = (stateDir: string): string => join(stateDir, "unsettled-post.json");

export type Write = (post: (onWriter: OnWriter) => Promise<void>) => Promise<void>;

async function untilSettled(file: string): Promise<void> {
  const writer = readJson(file, Holder);
  if (!writer) return;
  while (isRunning(writer)) {
    if (Date.now() - writer.at > WRITER_PATIENCE_MS)
      throw new Failure("conflict", `an earlier gh (process ${writer.pid}) is still posting; end it, and try again`);
    await delay(POLL_MS);
  }
  await delay(Math.min(REQUEST_MS, Math.max(0, writer.at + REQUEST_MS - Date.now())));
  rmSync(file, { force: true });
}

function lock(file: string): void {
  if (existsSync(file) && !isRunning(readJson(file, Holder))) rmSync(file, { force: true });
  const own = `${file}.${process.pid}`;
  writeFileSync(own, JSON.stringify(holderFor(process.pid)));
  try {
    linkSync(own, file);
  } catch (error) {
    if (codeOf(error) !== "EEXIST") throw error;
    throw new Failure("conflict", "another window is posting to the pull request; try again when it is done");
  } finally {
    rmSync(own);
  }
}

/** Runs `work` once nothing else can be posting. Each of its writes must go through the function that it is given. */
export async function whileAlonePosting<T>(stateDir: string, work: (write: Write) => Promise<T>): Promise<T> {
  const [lockFile, unsettled] = [join(stateDir, "posting.json"), unsettledFile(stateDir)];
  lock(lockFile);
  try {
    await untilSettled(unsettled);
    return await work(async (post) => {
      await post((pid) => writeJson(unsettled, holderFor(pid))).catch((error: unknown) => {
        if (error instanceof Refusal) rmSync(unsettled, { force: true });
        throw error;
      });
      rmSync(unsettled, { force: true });
    });
  } finally {
    rmSync(lockFile, { force: true });
  }
}
