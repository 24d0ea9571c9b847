// An open inbox is a place where a plan can be shown. It says so in a file, since it is attached to no server.
import { existsSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod/mini";
import { readJson, writeJson } from "../sessions/files.ts";
import { repositoryIfAny } from "../sessions/used-repositories.ts";
import { runningProcess } from "../system/processes.ts";
import { inboxDir } from "./summary.ts";

const OpenInbox = z.object({ pid: z.number(), processStart: z.string(), repository: z.optional(z.string()) });

const folder = (): string => join(inboxDir(), "open");
const ownFile = (): string => join(folder(), `${process.pid}.json`);

/** `repository` is given where the list is narrowed to one. */
export function announceInbox(repository?: string): void {
  writeJson(ownFile(), { pid: process.pid, processStart: runningProcess(process.pid)?.start, repository });
}

export function withdrawInbox(): void {
  rmSync(ownFile(), { force: true });
}

export function isInOpenInbox(root: string): boolean {
  return (existsSync(folder()) ? readdirSync(folder()) : []).some((name) => {
    const open = readJson(join(folder(), name), OpenInbox);
    if (!open) return false;
    if (runningProcess(open.pid)?.start === open.processStart)
      return open.repository === undefined || open.repository === repositoryIfAny(root);
    rmSync(join(folder(), name), { force: true });
    return false;
  });
}
