import type { Author, EventName, EventParams, SurfaceKind } from "../../shared/protocol/index.ts";
import { Signal } from "../signal.ts";

/** An event's name with its parameters. */
export type PeerEvent = { [E in EventName]: { name: E; params: EventParams<E> } }[EventName];

/** A client that has said who it is. */
export interface Peer {
  readonly author: Author;
  readonly surface?: SurfaceKind;
  /** It has asked for the words of a pull request's colleagues. */
  readonly takesColleagues?: boolean;
  /** When the person last did something in it. */
  usedAt: number;
  typing: boolean;
  send<E extends EventName>(event: E, params: EventParams<E>): void;
  /** Each event sent to it, so that the server can act for an editor that does not know them. */
  readonly sent: Signal<PeerEvent>;
}

export class Peers {
  /** A client went on after `initialize`. Until then an editor drops what it is sent. */
  readonly beganListening = new Signal<Peer>();
  readonly left = new Signal<Peer>();
  private readonly all = new Set<Peer>();
  private readonly listening = new WeakSet<Peer>();

  add(peer: Peer): void {
    this.all.add(peer);
  }

  markListening(peer: Peer): void {
    if (!this.all.has(peer)) return;
    this.listening.add(peer);
    this.beganListening.emit(peer);
  }

  remove(peer: Peer): void {
    if (this.all.delete(peer)) this.left.emit(peer);
  }

  /** The clients that show the review to the person, the one used last first. */
  surfaces(): Peer[] {
    return [...this.all].filter((peer) => peer.surface).sort((a, b) => b.usedAt - a.usedAt);
  }

  /** Shows a notice in every surface that listens. False if there is none. */
  tellPerson(text: string): boolean {
    const audience = this.surfaces().filter((peer) => this.listening.has(peer));
    for (const peer of audience) peer.send("notice/show", { text });
    return audience.length > 0;
  }

  broadcast<E extends EventName>(event: E, params: EventParams<E>): void {
    for (const peer of this.all) peer.send(event, params);
  }
}
