import { existsSync, rmSync, watch } from "node:fs";
import { createServer, type Socket } from "node:net";
import { basename, dirname, join } from "node:path";
import { ringBell } from "../shared/inbox/summary.ts";
import type { Places } from "../shared/places.ts";
import type { EventParams } from "../shared/protocol/index.ts";
import { areSameRepository, marksOf } from "../shared/repository-marks.ts";
import { forgetUse } from "../shared/sessions/used-repositories.ts";
import { SYSTEM } from "../shared/system/system.ts";
import { PROTOCOL_VERSION, RELEASE } from "../shared/wire.ts";
import { attempt, logFault } from "./log.ts";
import { type Host, serveClient } from "./rpc/serve-client.ts";
import type { StartedSources } from "./sources/start.ts";
import { tidy } from "./tidy.ts";
import { Workspace } from "./workspace.ts";

const IDLE_MS = 15 * 60 * 1000;
const CHECK_EVERY_MS = 15_000;
const FIRST_TIDY_MS = 60_000;
const TIDY_EVERY_MS = 6 * 60 * 60 * 1000;
/** Time for the last answers to be written. */
const FAREWELL_MS = 20;

type StopReason = EventParams<"server/stopping">["reason"];

/** The server's life: it listens, opens the review for its first client, and ends when asked or idle. */
export class Server implements Host {
  readonly welcome: Host["welcome"];
  readonly handlers: Host["handlers"] = {
    "server/status": () => this.welcome,
    "server/stop": ({ reason }) => this.stop(reason),
    "server/reset": () => this.stop("reset"),
  };
  private readonly sockets = new Set<Socket>();
  private opening: Promise<Workspace> | undefined;
  private opened: Workspace | undefined;
  private readonly marks: string[];
  private stopping = false;
  private lastSeen = Date.now();

  constructor(readonly places: Places) {
    this.welcome = { protocol: PROTOCOL_VERSION, release: RELEASE, pid: process.pid, root: places.root };
    this.marks = marksOf(places.root);
  }

  listen(): void {
    rmSync(this.places.socket, { force: true });
    createServer((socket) => this.accept(socket))
      .on("error", () => process.exit(1))
      .listen(this.places.socket);
    setInterval(() => this.stopIfUnneeded(), CHECK_EVERY_MS);
    const { root, socket } = this.places;
    // Where every watch is recursive, one on the root's parent would take in all the folders beside it.
    for (const path of SYSTEM.watchesTrees ? [socket] : [root, join(root, ".git"), socket]) this.watchForDeletion(path);
    for (const signal of ["SIGTERM", "SIGINT", "SIGHUP"]) process.on(signal, () => this.stop("asked"));
  }

  /** A review that fails to open is tried again for the next client, who may have mended the cause. */
  workspace(started?: StartedSources): Promise<Workspace> {
    this.opening ??= Workspace.open(this.places, started).then(
      (workspace) => {
        this.opened = workspace;
        workspace.reviews.replaced.listen(() => this.stop("gone"));
        setTimeout(() => tidy(workspace.core), FIRST_TIDY_MS);
        setInterval(() => tidy(workspace.core), TIDY_EVERY_MS);
        return workspace;
      },
      (error: unknown) => {
        this.opening = undefined;
        throw error;
      },
    );
    return this.opening;
  }

  private accept(socket: Socket): void {
    // The client tries again, which starts a server with the right source.
    if (this.opened?.core.worktree.source.isSuperseded?.()) return void this.stop("idle");
    this.sockets.add(socket);
    this.stopIfUnneeded();
    if (this.stopping) return void socket.destroy();
    socket.on("close", () => {
      this.sockets.delete(socket);
      this.lastSeen = Date.now();
      // The cause may be this process's own environment, such as a PATH without git.
      if (!this.opening && this.sockets.size === 0) this.stop("idle");
      else this.stopIfUnneeded();
    });
    serveClient(socket, this);
  }

  /** While this server lives no other can start, so it must go as soon as clients cannot reach it. */
  private watchForDeletion(path: string): void {
    try {
      watch(dirname(path), (_, name) => name === basename(path) && this.stopIfUnneeded()).on("error", logFault);
    } catch {
      // The regular check notices it too, only later.
    }
  }

  private stopIfUnneeded(): void {
    if (this.stopping) return;
    const { root, socket, stateDir } = this.places;
    const gone = [root, socket, ...(this.opened ? [stateDir] : [])].some((path) => !existsSync(path));
    if (gone || !areSameRepository(this.marks, marksOf(root))) this.stop("gone");
    else if (this.isIdle()) this.stop("idle");
  }

  private isIdle(): boolean {
    if (this.sockets.size > 0 || Date.now() - this.lastSeen <= IDLE_MS) return false;
    return !this.opened?.reading.turns.recorder.expectsMore();
  }

  stop(reason: StopReason): { pid: number } {
    this.stopping = true;
    rmSync(this.places.socket, { force: true });
    this.opened?.core.peers.broadcast("server/stopping", { reason });
    setTimeout(() => this.exit(reason), FAREWELL_MS);
    return { pid: process.pid };
  }

  private exit(reason: StopReason): void {
    try {
      this.opened?.close();
    } catch (error) {
      logFault(error);
    }
    if (reason === "reset") {
      rmSync(this.places.stateDir, { recursive: true, force: true });
      attempt(() => forgetUse(this.places.root));
      attempt(ringBell);
    }
    process.exit(0);
  }
}
