import { existsSync, readdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { KEPT_MS } from "../../shared/limits.ts";
import type { HeldSession } from "../../shared/protocol/index.ts";
import { heldDir, heldFile, planPlaceFile, planPlacesDir, readJson, writeJson } from "../../shared/sessions/files.ts";
import {
  allHeldPublishedFile,
  Held,
  type PlanPlace,
  readHeld,
  readPlanPlace,
  type SettledPlan,
} from "../../shared/sessions/gate-files.ts";
import { liveRecords } from "../../shared/sessions/records.ts";
import type { Core } from "../core.ts";
import { attempt } from "../log.ts";
import type { Call } from "../rpc/handlers.ts";
import { nameOf, type Session } from "../session/rows.ts";
import type { Sessions } from "../session/sessions.ts";
import { denial, type GateState, type ToolUse } from "./gate.ts";
import { isDecided } from "./machine.ts";
import type { Plans } from "./plans.ts";
import { holdsGate, type PlanHead, planId } from "./records.ts";
import { type PlanRequirement, planRequirement } from "./settings.ts";

const NOT_REQUIRED: PlanRequirement = { required: false };

const filesIn = (folder: string): string[] =>
  existsSync(folder) ? readdirSync(folder).map((name) => join(folder, name)) : [];
const heldFiles = (): string[] => filesIn(heldDir()).flatMap(filesIn);

/** A server writes them again if their session comes back. */
export function pruneGateFiles(now: number): void {
  const ofLive = new Set(liveRecords().flatMap((record) => [heldFile(record), planPlaceFile(record)]));
  for (const file of [...heldFiles(), ...filesIn(planPlacesDir())]) {
    if (now - statSync(file).mtimeMs > KEPT_MS && !ofLive.has(file)) rmSync(file);
  }
}

/**
 * Says which sessions are held, and publishes that in files, which hooks read without a server. A session has one
 * gate wherever it works: it is kept by the server that has its latest plan.
 */
export class Gatekeeper {
  constructor(
    private readonly core: Core,
    private readonly sessions: Sessions,
    private readonly plans: Plans,
  ) {
    // Before the commit, so that no crash leaves a plan waiting and its session free.
    plans.takenUp.listen((session) => this.publish(session, { takeOver: true }));
    plans.changed.listen(({ id }) => this.publishOwnerOf(plans.records.headById(id)));
    sessions.changed.listen((session) => {
      if (session.plan === null) this.publish(session);
      else plans.announce(session.plan);
      core.peers.broadcast("gate/changed", {});
    });
    sessions.checked.listen(() => {
      for (const session of sessions.rows.live()) this.followMove(session);
    });
  }

  /** Brings the files in line with the database, which a crash, a reset or an earlier release may have left apart. */
  async publishAll(): Promise<void> {
    await this.plans.approvals.settled();
    attempt(() => {
      const sessions = this.sessions.rows.withPlans(Date.now() - KEPT_MS);
      const known = new Set(sessions.flatMap((session) => nameOf(session) ?? []).map(heldFile));
      for (const file of heldFiles().filter((each) => !known.has(each))) {
        if (readJson(file, Held)?.root === this.core.places.root) rmSync(file);
      }
      this.markPublished(sessions.map((session) => this.writeFiles(session, false)).every(Boolean));
    });
  }

  /** Why the session may not use the tool, if it may not. */
  denial(session: Session, requirement: PlanRequirement, use: ToolUse): string | undefined {
    const state: GateState = { plan: this.plans.planOfSession(session), released: session.released === 1, requirement };
    return denial(state, use);
  }

  async held(): Promise<HeldSession[]> {
    return (await this.heldSessions()).map(({ agent, plan }) => ({
      agent,
      planId: plan !== null && holdsGate(this.plans.records.head(plan)) ? planId(plan) : undefined,
    }));
  }

  async release(id: string | undefined, call: Call): Promise<number> {
    const only = id === undefined ? undefined : this.plans.records.headById(id).number;
    const sessions = (await this.heldSessions()).filter(({ plan }) => only === undefined || plan === only);
    const released = this.core.store.writeOnce(call.writeId, () => {
      for (const session of sessions) {
        this.sessions.rows.update(session, { released: 1 });
        if (session.plan !== null) this.plans.apply(session.plan, { kind: "release" });
      }
      return sessions.length;
    });
    for (const { plan } of sessions) if (plan !== null) this.plans.announce(plan);
    this.core.peers.broadcast("gate/changed", {});
    return released;
  }

  private async heldSessions(): Promise<Session[]> {
    const requirement = await planRequirement(this.core.store);
    this.sessions.check();
    return this.sessions.rows.live().filter((session) => {
      const applies = session.hooked && this.sessions.isHere(session) ? requirement : NOT_REQUIRED;
      return this.denial(session, applies, { tool: "edit" }) !== undefined;
    });
  }

  /** Takes over the settled plan of a session that has arrived, and lets go of one that another worktree has replaced. */
  private followMove(session: Session): void {
    const name = nameOf(session);
    const place = name && readPlanPlace(name);
    if (!place || place.root === this.core.places.root) return;
    const { settled } = place;
    const isSpent = settled?.state === "approved" && place.startedAt !== session.startedAt;
    if (!settled || !this.sessions.isHere(session)) this.plans.letGo(session);
    else if (isSpent) rmSync(planPlaceFile(name), { force: true });
    else this.plans.adopt(session, settled);
  }

  private publishOwnerOf({ session: key }: PlanHead): void {
    const session = key === null ? undefined : this.sessions.rows.byKey(key);
    if (session) this.publish(session);
  }

  private publish(session: Session, { takeOver = false } = {}): void {
    let isPublished = false;
    attempt(() => {
      isPublished = this.writeFiles(session, takeOver);
    });
    if (!isPublished) this.markPublished(false);
  }

  private markPublished(all: boolean): void {
    const file = allHeldPublishedFile(this.core.places.stateDir);
    if (all) writeFileSync(file, "");
    else rmSync(file, { force: true });
  }

  /** False for a held session that has no id to name its file by. */
  private writeFiles(session: Session, takeOver: boolean): boolean {
    const { root } = this.core.places;
    const name = nameOf(session);
    const [edit, shell] = (["edit", "shell"] as const).map((tool) => this.denial(session, NOT_REQUIRED, { tool }));
    if (!name) return edit === undefined || session.endedAt !== null;
    const before = readPlanPlace(name);
    if (before && before.root !== root && !takeOver) return true;
    const head = session.plan === null ? undefined : this.plans.records.head(session.plan);
    const held = edit && { root, edit, shell };
    if (held && !Bun.deepEquals(held, readHeld(name))) writeJson(heldFile(name), held);
    // Until an approval has its checkpoint, hooks must go on asking, or the first edit could get into it.
    if (!held && head?.checkpoint !== "due") rmSync(heldFile(name), { force: true });
    const place: PlanPlace | undefined = head && { root, startedAt: session.startedAt, settled: this.settled(head) };
    if (!place) rmSync(planPlaceFile(name), { force: true });
    else if (!Bun.deepEquals(place, before)) writeJson(planPlaceFile(name), place);
    return true;
  }

  private settled({ number, state, deliveredWith }: PlanHead): SettledPlan | undefined {
    const latest = isDecided(state) && deliveredWith !== null && this.plans.records.revisions(number).at(-1);
    if (!latest) return undefined;
    const { title, released, exitAgent, switchable, submittedAt, decidedAt, decidedIn } = latest;
    const markdown = latest.editedMarkdown ?? latest.markdown;
    return { title, markdown, state, released, exitAgent, switchable, submittedAt, decidedAt, decidedIn };
  }
}
