// Looking at and ending the server, within seconds whatever state it is in.
import { setTimeout as delay } from "node:timers/promises";
import { Link, LinkLost, stopServer } from "../shared/client/link.ts";
import { serverProcess } from "../shared/client/server-process.ts";
import { dial } from "../shared/client/socket.ts";
import { Failure } from "../shared/errors.ts";
import type { Places } from "../shared/places.ts";
import type { Welcome } from "../shared/protocol/index.ts";

const PATIENCE_SECONDS = 2.5;
const DYING_MS = 1000;

export type ServerHealth =
  | { running: false }
  | { running: true; answering: false; pid?: number }
  | ({ running: true; answering: true } & Welcome);

/** Nothing if no server listens, or if it went away meanwhile. */
async function ask<T>(places: Places, question: (link: Link) => Promise<T>): Promise<T | "silence" | undefined> {
  const asking = dial(places).then((socket) => socket && question(new Link(socket)));
  const answer = asking.catch((error: unknown) => (error instanceof LinkLost ? undefined : Promise.reject(error)));
  return Promise.race([answer, delay(PATIENCE_SECONDS * 1000, "silence" as const)]);
}

export async function serverHealth(places: Places): Promise<ServerHealth> {
  const answer = await ask(places, (link) => link.request("server/status", {}));
  if (typeof answer === "object") return { running: true, answering: true, ...answer };
  const pid = (await serverProcess(places))?.pid;
  return pid || answer ? { running: true, answering: false, pid } : { running: false };
}

/** A server leads a process group, which also holds any git that hangs. */
function kill(pid: number): void {
  for (const target of [-pid, pid]) {
    try {
      process.kill(target, "SIGKILL");
    } catch {
      // It has gone, or it was started by hand and leads no group.
    }
  }
}

/** Asks the server to end, and kills it if it does not. Whatever it acknowledged is on disk. False if none ran. */
export async function endServer(places: Places): Promise<boolean> {
  const before = await serverProcess(places);
  const answer = await ask(places, (link) => stopServer(link, "asked").then(() => "stopped"));
  if (!before) {
    if (answer !== "silence") return answer !== undefined;
    const fix = `end the process \`lookover server run ${places.root}\` yourself`;
    throw new Failure("unavailable", `the review server does not answer, and its process is not on record; ${fix}`);
  }
  // An open view starts a new server at once, which is not the one to end.
  const isLeft = async (): Promise<boolean> => (await serverProcess(places))?.pid === before.pid;
  if (await isLeft()) kill(before.pid);
  const deadline = Date.now() + DYING_MS;
  while (await isLeft()) {
    if (Date.now() > deadline) {
      throw new Failure("unavailable", `process ${before.pid} cannot be ended; a disk that it reads may be hanging`);
    }
    await delay(10);
  }
  return true;
}
