import * as z from "zod";
import type { Peers } from "./rpc/peers.ts";
import type { Store } from "./store/store.ts";

const FACT = "damage.notice";

const newsOf = (setAside: string): string =>
  `The review's database was damaged, so a new one was started. The old one is kept at ${setAside}`;

/**
 * Says that a database was set aside: to the other clients of the run that did it, and to the first surface, however
 * much later that opens.
 */
export function announceDamage(store: Store, peers: Peers, setAsideNow: string | undefined): void {
  if (setAsideNow) store.setFact(FACT, setAsideNow);
  peers.beganListening.listen((peer) => {
    const untold = peer.surface && store.fact(FACT, z.string());
    if (untold && peers.tellPerson(newsOf(untold))) store.setFact(FACT, null);
    if (setAsideNow && !peer.surface) peer.send("notice/show", { text: newsOf(setAsideNow) });
  });
}
