// Where a session's files are. Hooks and the servers of all worktrees share them, so that none needs another running.

import { mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type * as z from "zod/mini";
import { sha256 } from "#sha256";
import { stateHome } from "../places.ts";

export interface SessionName {
  agent: string;
  /** The agent's own id for the session. */
  id: string;
}

/** An ordinary id stays as it is, so that a hook's shell line can look for a file's name in the hook's input. */
function fileName(text: string): string {
  return /^[\w-]{1,100}$/.test(text) ? text : `=${sha256(text).slice(0, 32)}`;
}

export const sessionKey = ({ agent, id }: SessionName): string => `${fileName(agent)}.${fileName(id)}`;

/** Holds only the sessions that are live. */
export const sessionsDir = (): string => join(stateHome(), "sessions");

export const liveFile = (name: SessionName, kind: "json" | "waiter" | "wake"): string =>
  join(sessionsDir(), `${sessionKey(name)}.${kind}`);

/** Holds a folder for each agent, with a file for each of its sessions that a plan holds. */
export const heldDir = (agent?: string): string => join(stateHome(), "held", agent ? fileName(agent) : "");
export const heldFile = ({ agent, id }: SessionName): string => join(heldDir(agent), fileName(id));

export const planPlacesDir = (): string => join(stateHome(), "plans");
export const planPlaceFile = (name: SessionName): string => join(planPlacesDir(), `${sessionKey(name)}.json`);

/** Nothing for a file that is missing or malformed. */
export function readJson<T>(file: string, schema: z.ZodMiniType<T>): T | undefined {
  try {
    return schema.parse(JSON.parse(readFileSync(file, "utf8")));
  } catch {
    return undefined;
  }
}

/** A reader sees the old content or the new, never a part. */
export function writeJson(file: string, value: object): void {
  mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
  const unfinished = join(dirname(file), `.${process.pid}.part`);
  writeFileSync(unfinished, JSON.stringify(value), { mode: 0o600 });
  renameSync(unfinished, file);
}
