import { existsSync } from "node:fs";
import { connect, type Socket } from "node:net";
import { setTimeout as delay } from "node:timers/promises";
import { codeOf, Failure, messageOf } from "../errors.ts";
import { ownProgram } from "../install.ts";
import { type Environment, ensurePrivateSocketDir, type Places } from "../places.ts";
import { refuseSuspended } from "./server-process.ts";

const START_PATIENCE_MS = 30_000;
const LONGEST_POLL_MS = 50;

export interface Launch {
  /** The `lookover` program. By default, the one that is running. */
  program?: string;
  env?: Environment;
}

/** Connects to the worktree's server, or returns nothing when none runs. */
export function dial(places: Places): Promise<Socket | undefined> {
  return new Promise((resolve, reject) => {
    const fail = (error: unknown): void => {
      const code = codeOf(error) ?? "";
      if (error instanceof Failure) reject(error);
      else if (["ENOENT", "ECONNREFUSED", "ECONNRESET", "EAGAIN"].includes(code)) resolve(undefined);
      else if (["EPERM", "EACCES", "EROFS", "EAFNOSUPPORT"].includes(code)) reject(blocked(code));
      else reject(new Failure("unavailable", `cannot reach the review server: ${messageOf(error)}`));
    };
    try {
      ensurePrivateSocketDir(places);
      const socket = connect(places.socket, () => resolve(socket));
      socket.on("error", fail);
    } catch (error) {
      fail(error);
    }
  });
}

function blocked(code: string): Failure {
  return new Failure(
    "forbidden",
    `the review server's socket is blocked (${code}), most likely by a sandbox; use the MCP tools, or run this outside it`,
  );
}

interface Start {
  ended: boolean;
  failure?: Failure;
}

async function startServer(places: Places, launch: Launch): Promise<Start> {
  if (!existsSync(places.root)) throw new Failure("not-found", `the worktree ${places.root} no longer exists`);
  // Most hook calls find a server running, and need not load this.
  const { spawn } = await import("node:child_process");
  const start: Start = { ended: false };
  const program = launch.program ?? ownProgram();
  const fail = (cause: string): void => {
    start.failure = new Failure("unavailable", `the review server did not start (${cause}); run \`lookover doctor\``);
  };
  const child = spawn(program, ["server", "run", places.root], {
    cwd: "/",
    env: launch.env ?? process.env,
    detached: true,
    stdio: "ignore",
  });
  child.on("error", (error) => fail(messageOf(error)));
  child.on("exit", (code) => {
    start.ended = true;
    if (code) fail(`${program} exited with ${code}`);
  });
  child.unref();
  return start;
}

/** Connects to the worktree's server, and starts one if none runs. If several start at once, a lock picks one. */
export async function dialOrStart(places: Places, launch: Launch = {}, onStart?: () => void): Promise<Socket> {
  const began = Date.now();
  let start: Start | undefined;
  let startedAt = began;
  for (;;) {
    const socket = await dial(places);
    if (socket) return socket;
    if (start?.failure) throw start.failure;
    const waited = Date.now() - began;
    if (waited > START_PATIENCE_MS) {
      throw new Failure("unavailable", "the review server did not answer in 30 s; run `lookover doctor`");
    }
    // Our server exits if another holds the lock. If that one was shutting down, none is left, so start again.
    if (!start || (start.ended && Date.now() - startedAt > 4 * LONGEST_POLL_MS)) {
      if (start) await refuseSuspended(places);
      start = await startServer(places, launch);
      startedAt = Date.now();
      onStart?.();
    }
    await delay(Math.min(1 + waited / 50, LONGEST_POLL_MS));
  }
}
