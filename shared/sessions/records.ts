// A small file for each live agent session. Every hook updates it, whether or not a server runs.
import { existsSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod/mini";
import { KEPT_MS } from "../limits.ts";
import { lineage, runningProcess } from "../system/processes.ts";
import { liveFile, readJson, type SessionName, sessionsDir, writeJson } from "./files.ts";

const TITLE_CHARACTERS = 80;
const MOST_EDITED_FILES = 200;
const MOST_SUBAGENTS = 50;
/** Nothing tells of the end of a session that has neither hooks nor a process, so it counts only around its calls. */
export const PRESENT_AFTER_CALL_MS = 5 * 60 * 1000;

const SessionRecord = z.object({
  agent: z.string(),
  id: z.string(),
  /** The worktree that it works in now. */
  root: z.string(),
  pid: z.optional(z.number()),
  processStart: z.optional(z.string()),
  /** A session that is resumed keeps its id, and gets a new start. */
  startedAt: z.number(),
  /** When it last did anything. */
  activeAt: z.number(),
  /** When its last step of a turn was. 0 before its first prompt. */
  workedAt: z.number(),
  state: z.enum(["working", "idle", "waiting"]),
  title: z.string(),
  turns: z.number(),
  /** Counts the events that show it to have gone on, which asking the person does not. */
  steps: z.number(),
  /** The step at which the person last approved a plan in the agent's own prompt. */
  approvedAtStep: z.optional(z.number()),
  /** The ids of its latest subagents, by which their shells may name themselves. */
  subagents: z.optional(z.array(z.string())),
  /** Its last permission mode other than planning. */
  mode: z.optional(z.string()),
  /** Its adapter starts a waiter whenever it goes idle. */
  wakes: z.optional(z.boolean()),
  /** No hook reports for it, so the server keeps this record from its calls. */
  keptByServer: z.optional(z.boolean()),
  /** The paths that its edit tools touched in `root`, each with when, oldest first. */
  edited: z.array(z.tuple([z.string(), z.number()])),
});
export type SessionRecord = z.infer<typeof SessionRecord>;

/** `tool`: it is about to use one. `waiting`: it asks the person in its own screen. `approved`: they approved a plan there. */
export type Step =
  "start" | "prompt" | "request" | "tool" | "tool-done" | "compacted" | "waiting" | "approved" | "stop";

const STATE_AFTER: Record<Step, SessionRecord["state"] | undefined> = {
  start: "idle",
  prompt: "working",
  request: "working",
  tool: "working",
  "tool-done": "working",
  compacted: undefined,
  waiting: "waiting",
  approved: "working",
  stop: "idle",
};

/** What one event says of its session. */
export interface Report extends SessionName, Pick<SessionRecord, "root" | "pid" | "mode" | "wakes" | "keptByServer"> {
  /** Left out: the event does not move the session on, as a subagent's does not. */
  step?: Step;
  prompt?: string;
  edited?: string[];
  subagent?: string;
}

function hasEnded({ pid, processStart, activeAt }: SessionRecord): boolean {
  return pid === undefined ? Date.now() - activeAt > KEPT_MS : runningProcess(pid)?.start !== processStart;
}

export function titleFrom(prompt = ""): string {
  const oneLine = prompt.trimStart().slice(0, 1000).replace(/\s+/g, " ");
  return [...oneLine].slice(0, TITLE_CHARACTERS).join("").trimEnd();
}

/** Nothing for a session that has ended. */
export function readRecord(name: SessionName): SessionRecord | undefined {
  const record = readJson(liveFile(name, "json"), SessionRecord);
  return record && !hasEnded(record) ? record : undefined;
}

function newRecord({ agent, id, root }: Report, now: number): SessionRecord {
  const times = { startedAt: now, activeAt: now, workedAt: 0 };
  return { agent, id, root, ...times, state: "idle", title: "", turns: 0, steps: 0, edited: [] };
}

export function report(event: Report, earlier = readRecord(event)): SessionRecord {
  const { step, root, edited = [] } = event;
  const now = Date.now();
  const before = earlier ?? newRecord(event, now);
  // A question in an idle session is a background task's, and no later step of the session would end the wait.
  const state = (step === "waiting" && before.state === "idle" ? undefined : step && STATE_AFTER[step]) ?? before.state;
  const steps = before.steps + Number(step !== undefined && step !== "waiting");
  const subagents = [...new Set([...(before.subagents ?? []), ...(event.subagent ? [event.subagent] : [])])];
  const otherProcess = event.pid !== undefined && event.pid !== before.pid && runningProcess(event.pid);
  const editedBefore = root === before.root ? before.edited.filter(([path]) => !edited.includes(path)) : [];
  const record: SessionRecord = {
    ...before,
    ...(otherProcess && { pid: event.pid, processStart: otherProcess.start }),
    root,
    state,
    activeAt: now,
    workedAt: step === undefined || step === "start" ? before.workedAt : now,
    title: before.title || titleFrom(event.prompt),
    turns: before.turns + Number(step === "prompt" || (before.state === "idle" && state === "working")),
    steps,
    approvedAtStep: step === "approved" ? steps : before.approvedAtStep,
    subagents: subagents.slice(-MOST_SUBAGENTS),
    mode: event.mode ?? before.mode,
    wakes: event.wakes ?? before.wakes,
    keptByServer: event.keptByServer,
    edited: [...editedBefore, ...edited.map((path): [string, number] => [path, now])].slice(-MOST_EDITED_FILES),
  };
  writeJson(liveFile(event, "json"), record);
  return record;
}

export function endRecord(name: SessionName): void {
  for (const kind of ["json", "waiter", "wake"] as const) rmSync(liveFile(name, kind), { force: true });
}

/** The live sessions of every worktree, the one active last first. It removes the records of those that exited. */
export function liveRecords(): SessionRecord[] {
  const names = existsSync(sessionsDir()) ? readdirSync(sessionsDir()) : [];
  const records = names
    .filter((name) => name.endsWith(".json"))
    .flatMap((name) => readJson(join(sessionsDir(), name), SessionRecord) ?? []);
  const ended = records.filter(hasEnded);
  for (const record of ended) endRecord(record);
  return records.filter((record) => !ended.includes(record)).sort((a, b) => b.activeAt - a.activeAt);
}

/**
 * The session behind a tool server or a shell command: that of the nearest process above it. Where one process holds
 * several, it is the one active last, since a session's hook runs just before each of its tool calls.
 */
export function recordAbove(agent: string, pid: number, records = liveRecords()): SessionRecord | undefined {
  const ofAgent = records.filter((record) => record.agent === agent);
  if (ofAgent.length === 0) return undefined;
  for (const ancestor of lineage(pid)) {
    const found = ofAgent.find((record) => record.pid === ancestor);
    if (found) return found;
  }
  return undefined;
}
