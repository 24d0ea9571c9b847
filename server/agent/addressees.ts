import type { Database } from "bun:sqlite";
import type { Threads } from "../review/threads/threads.ts";
import type { Session } from "../session/rows.ts";
import type { Sessions } from "../session/sessions.ts";

/**
 * Whose a thread or a review is, seen from one session. `unaddressed`: no session was here when it was written.
 * `orphaned`: those it was meant for have ended or moved away.
 */
export type Claim = "mine" | "another's" | "unaddressed" | "orphaned";

export function claimOf(addressees: readonly number[], session: Session | undefined, here: readonly Session[]): Claim {
  if (addressees.length === 0) return "unaddressed";
  if (session && addressees.includes(session.key)) return "mine";
  return here.some(({ key }) => addressees.includes(key)) ? "another's" : "orphaned";
}

/** Which sessions each thread goes to. That is settled when the person writes in it, and again when they send. */
export class Addressees {
  constructor(
    private readonly db: Database,
    private readonly sessions: Sessions,
    private readonly threads: Threads,
  ) {
    threads.writes.aboutToWrite.listen(() => sessions.check());
    threads.writes.personWrote.listen((thread) => this.address(thread));
  }

  of(thread: number): number[] {
    const query = "SELECT session FROM thread_addressees WHERE thread = ?";
    return this.db
      .query<{ session: number }, [number]>(query)
      .all(thread)
      .map(({ session }) => session);
  }

  set(thread: number, sessions: readonly Session[]): void {
    this.db.run("DELETE FROM thread_addressees WHERE thread = ?", [thread]);
    for (const { key } of sessions) this.db.run("INSERT INTO thread_addressees VALUES (?, ?)", [thread, key]);
  }

  /** A thread that no session here has becomes that of the first one to be given it. */
  claim(thread: number, session: Session): void {
    const claim = claimOf(this.of(thread), session, this.sessions.here());
    if (claim === "unaddressed" || claim === "orphaned") this.set(thread, [session]);
  }

  /** The session whose edit tools last touched one of these threads' files, or else the one that worked last. */
  suggestedFor(threads: readonly number[], among = this.sessions.here()): Session | undefined {
    const paths = new Set(threads.flatMap((thread) => this.threads.pathsOf(thread)));
    const editedAt = (session: Session): number =>
      this.sessions.recordOf(session)?.edited.findLast(([path]) => paths.has(path))?.[1] ?? 0;
    return among.toSorted((a, b) => editedAt(b) - editedAt(a))[0];
  }

  /** A conversation stays with its session, and an answer to an agent's own comment goes to that agent. */
  private address(thread: number): void {
    const here = this.sessions.here();
    if (claimOf(this.of(thread), undefined, here) === "another's") return;
    // A session that has had no prompt, or that no hook can tell, must not keep the comment from one that will listen.
    const listeners = here.filter((each) => each.hooked && this.sessions.recordOf(each)?.workedAt);
    const lastAgent = this.threads.lastAgentIn(thread);
    const ofThatAgent = here.filter(({ agent }) => agent === lastAgent);
    const session = this.suggestedFor([thread], ofThatAgent.length > 0 ? ofThatAgent : listeners);
    this.set(thread, session ? [session] : []);
  }
}
