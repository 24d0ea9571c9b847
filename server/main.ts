import { setImmediate as yieldToEventLoop } from "node:timers/promises";
import { ensurePrivateSocketDir, placesFor } from "../shared/places.ts";
import { RELEASE } from "../shared/wire.ts";
import { becomeServer } from "./lock.ts";
import { logFault, logTo } from "./log.ts";
import type { FileHunks } from "./reading/examined-file.ts";
import { startSources } from "./sources/start.ts";

/** Serves a worktree, unless another process does. */
export async function runServer(root: string): Promise<void> {
  process.umask(0o077);
  const places = placesFor(root);
  ensurePrivateSocketDir(places);
  if (!(await becomeServer(places))) return;
  logTo(places.stateDir);
  process.on("uncaughtException", logFault);
  process.on("unhandledRejection", logFault);
  // git runs while the rest of the server loads. If it cannot be started, the first client is told why.
  const started = await startSources(places).catch(() => undefined);
  await yieldToEventLoop();
  const server = new (await import("./server.ts")).Server(places);
  server.listen();
  server.workspace(started).catch(() => {});
}

/** Examines a large change for a server, until that lets go. After an upgrade it may be of another release, and is refused. */
export async function runHelper(serversRelease: string): Promise<void> {
  if (serversRelease !== RELEASE) return;
  const { examineHunks } = await import("./reading/examined-file.ts");
  process.on("message", (files: FileHunks[]) => process.send?.(files.map(examineHunks)));
}
