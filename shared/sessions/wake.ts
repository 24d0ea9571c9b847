// Waking an idle session. A server leaves a file, and the session's waiter takes it: no server has to run meanwhile.
import { existsSync, rmSync, unlinkSync, watch } from "node:fs";
import * as z from "zod/mini";
import { runningProcess } from "../system/processes.ts";
import { liveFile, readJson, type SessionName, sessionKey, sessionsDir, writeJson } from "./files.ts";
import { readRecord, type SessionRecord } from "./records.ts";

/** No event tells of another process's exit. */
const EXIT_CHECK_MS = 2000;
/** How long a session that was woken may take to begin its turn. */
const WAKING_MS = 15_000;

const Waiter = z.object({ pid: z.number(), processStart: z.optional(z.string()), wokeAt: z.optional(z.number()) });

export const requestWake = (name: SessionName): void => writeJson(liveFile(name, "wake"), {});
export const cancelWake = (name: SessionName): void => rmSync(liveFile(name, "wake"), { force: true });

/** The waiter could not start a turn after all, which the person should be told at once. */
export const reportWakeFailed = (name: SessionName): void => rmSync(liveFile(name, "waiter"), { force: true });

/** `ready`: a wake would start a turn, now or once the session is idle. `waking`: a turn is on its way. */
export function wakeState(record: SessionRecord): "ready" | "waking" | "none" {
  const waiter = readJson(liveFile(record, "waiter"), Waiter);
  if (record.state !== "idle") return waiter || record.wakes ? "ready" : "none";
  if (!waiter) return "none";
  if (waiter.wokeAt !== undefined) return Date.now() - waiter.wokeAt < WAKING_MS ? "waking" : "none";
  return runningProcess(waiter.pid)?.start === waiter.processStart ? "ready" : "none";
}

/** Whether a turn is about to start in an idle session. */
export function isBeingWoken(record: SessionRecord): boolean {
  const isRequested = existsSync(liveFile(record, "wake"));
  const state = wakeState(record);
  return state === "waking" || (state === "ready" && isRequested);
}

/** Of several that try at once, one succeeds. */
function takeWake(name: SessionName): boolean {
  try {
    unlinkSync(liveFile(name, "wake"));
    return true;
  } catch {
    return false;
  }
}

/** Resolves with the first answer of `check`, which is asked whenever one of the session's files changes. */
export function watchSession<T>(name: SessionName, check: (record?: SessionRecord) => T | undefined): Promise<T> {
  return new Promise((resolve) => {
    const timer = setInterval(ask, EXIT_CHECK_MS);
    const watcher = watch(sessionsDir(), (_, file) => (file ?? "").startsWith(sessionKey(name)) && ask());
    function ask(): void {
      const answer = check(readRecord(name));
      if (answer === undefined) return;
      clearInterval(timer);
      watcher.close();
      resolve(answer);
    }
    ask();
  });
}

/**
 * Makes this process the session's waiter. True once the session is idle and a turn should start; false when another
 * waiter takes over, the session begins a turn by itself, or it ends.
 */
export function awaitWake(session: SessionRecord): Promise<boolean> {
  const file = liveFile(session, "waiter");
  const self = { pid: process.pid, processStart: runningProcess(process.pid)?.start };
  writeJson(file, self);
  return watchSession(session, (record) => {
    const movedOn = record === undefined || record.turns !== session.turns;
    if (movedOn || readJson(file, Waiter)?.pid !== process.pid) return false;
    if (record.state !== "idle" || !takeWake(session)) return undefined;
    writeJson(file, { ...self, wokeAt: Date.now() });
    return true;
  });
}
