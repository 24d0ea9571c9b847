import { EventEmitter } from "node:events";
import type { Socket } from "node:net";
import { setTimeout as delay } from "node:timers/promises";
import { Failure } from "../errors.ts";
import { PAYLOAD_BYTES } from "../limits.ts";
import { type Places, placesFor } from "../places.ts";
import type { EventName, EventParams, Hello, Method, Params, Result, Welcome } from "../protocol/index.ts";
import { isNewerRelease, RELEASE } from "../wire.ts";
import { unlessHung } from "./hang.ts";
import { type Channel, Link, LinkLost, stopServer } from "./link.ts";
import { dialOrStart, type Launch } from "./socket.ts";

const MOST_TRIES = 8;
const RECONNECT_PAUSE_MS = 1000;
/** After a newer release stops the server, how long an older client waits before it starts one itself. */
const REPLACEMENT_PAUSE_MS = 1500;

export interface ClientOptions extends Launch {
  root: string;
  hello: Omit<Hello, "protocol">;
  channel?: (socket: Socket, onEvent: (name: string, params: unknown) => void) => Channel;
}

export type ConnectionState = { connected: true } | { connected: false; error?: Failure };

/**
 * A review client. It finds or starts the worktree's server, and outlives its restarts: a request that was cut off is
 * sent again under the same write id, so it takes effect once.
 */
export class Client {
  readonly places: Places;
  /** Which server this is, once connected. */
  welcome: Welcome | undefined;
  private readonly emitter = new EventEmitter().setMaxListeners(0);
  private link: Promise<Channel> | undefined;
  private startNotBefore = 0;
  private closed = false;
  /** A surface connects before it has a screen. Until that listens, every notice is kept, and the latest of each other event. */
  private readonly unheard = new Map<string, unknown[]>();
  private readonly everHeard = new Set<string>();
  private onLaunch = (): void => {};

  constructor(private readonly options: ClientOptions) {
    this.places = placesFor(options.root, options.env);
    this.on("server/stopping", ({ reason }) => {
      if (reason === "replaced") this.startNotBefore = Date.now() + REPLACEMENT_PAUSE_MS;
    });
  }

  /** Requests connect by themselves. Call this to connect early, or to receive events before any request. */
  async connect(): Promise<void> {
    await this.connected();
  }

  /** Begins to connect, and returns once it has, or once a new server is on its way: the caller can load meanwhile. */
  launch(): Promise<void> {
    return new Promise((resolve) => {
      this.onLaunch = resolve;
      this.connect().then(resolve, () => resolve());
    });
  }

  async request<M extends Method>(method: M, params: Params<M>, signal?: AbortSignal): Promise<Result<M>> {
    const sent = { writeId: crypto.randomUUID(), ...params };
    if (Buffer.byteLength(JSON.stringify(sent)) > PAYLOAD_BYTES) {
      throw new Failure("limit", "the request is over the limit of 32 MiB for one message; send less at a time");
    }
    for (let tries = 1; ; tries++) {
      try {
        const link = await this.connected();
        return await unlessHung(this.places, link, link.request(method, sent, signal));
      } catch (error) {
        if (!(error instanceof LinkLost) || this.closed || tries === MOST_TRIES) throw error;
        await delay(10 * tries);
      }
    }
  }

  /** Returns a function that stops the listening. Events sent while the connection was down are not repeated. */
  on<E extends EventName>(event: E, listener: (params: EventParams<E>) => void): () => void {
    this.emitter.on(event, listener);
    this.everHeard.add(event);
    for (const params of this.unheard.get(event)?.splice(0) ?? []) this.emitter.emit(event, params);
    return () => this.emitter.off(event, listener);
  }

  /** Called on each loss and each (re)connection. After a reconnection, ask again for what is on screen. */
  onConnection(listener: (state: ConnectionState) => void): void {
    this.emitter.on("connection", listener);
  }

  close(): void {
    this.closed = true;
    this.link?.then(
      (link) => link.close(),
      () => {},
    );
  }

  private connected(): Promise<Channel> {
    if (this.closed) return Promise.reject(new LinkLost());
    this.link ??= this.open().catch((error: unknown) => {
      this.link = undefined;
      throw error;
    });
    return this.link;
  }

  private async open(mayReplace = true): Promise<Channel> {
    if (Date.now() < this.startNotBefore) await delay(this.startNotBefore - Date.now());
    const socket = await dialOrStart(this.places, this.options, this.onLaunch);
    const onEvent = (name: string, params: unknown): void => {
      this.emitter.emit(name, params);
      if (!this.options.hello.surface || this.everHeard.has(name)) return;
      this.unheard.set(name, [...((name === "notice/show" && this.unheard.get(name)) || []), params]);
    };
    const link = this.options.channel?.(socket, onEvent) ?? new Link(socket, onEvent);
    try {
      this.welcome = await unlessHung(this.places, link, link.initialize(this.options.hello));
    } catch (error) {
      link.close();
      throw error;
    }
    if (mayReplace && isNewerRelease(RELEASE, this.welcome.release)) {
      await stopServer(link, "replaced");
      this.startNotBefore = 0;
      return this.open(false);
    }
    void link.closed.then(() => this.lost());
    this.emitter.emit("connection", { connected: true });
    return link;
  }

  private async lost(): Promise<void> {
    this.link = undefined;
    if (this.closed) return;
    this.emitter.emit("connection", { connected: false });
    // A surface needs events, so it reconnects at once. Other clients reconnect at their next request.
    while (this.options.hello.surface && !this.closed) {
      try {
        return await this.connect();
      } catch (error) {
        if (error instanceof LinkLost) continue;
        this.emitter.emit("connection", { connected: false, error });
        await delay(RECONNECT_PAUSE_MS);
      }
    }
  }
}
