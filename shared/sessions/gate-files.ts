// What servers publish about a session's plan, so that its hooks know without asking whether it is held, and where.
// Most sessions have no plan, so the schemas are built only when there is a file to read.
import { existsSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod/mini";
import { heldFile, planPlaceFile, readJson, type SessionName } from "./files.ts";

/** The denials that stand while the server in `root` cannot be asked. */
export const Held = z.lazy(() => z.object({ root: z.string(), edit: z.string(), shell: z.optional(z.string()) }));
export type Held = z.infer<typeof Held>;

/** A plan whose decision its session has heard. The worktree that the session moves to takes it over. */
const SettledPlan = z.lazy(() =>
  z.object({
    title: z.string(),
    markdown: z.string(),
    state: z.enum(["approved", "edited", "rejected", "closed"]),
    released: z.boolean(),
    exitAgent: z.string(),
    switchable: z.boolean(),
    submittedAt: z.number(),
    decidedAt: z.optional(z.number()),
    decidedIn: z.optional(z.string()),
  }),
);
export type SettledPlan = z.infer<typeof SettledPlan>;

const PlanPlace = z.lazy(() =>
  z.object({
    /** The worktree whose server has the session's latest plan. */
    root: z.string(),
    /** The session's start when this was written, since an approval does not outlast its session. */
    startedAt: z.nullable(z.number()),
    settled: z.optional(SettledPlan),
  }),
);
export type PlanPlace = z.infer<typeof PlanPlace>;

export const isHeld = (name: SessionName): boolean => existsSync(heldFile(name));
export const readHeld = (name: SessionName): Held | undefined => readJson(heldFile(name), Held);
export const readPlanPlace = (name: SessionName): PlanPlace | undefined => readJson(planPlaceFile(name), PlanPlace);

/** The worktree to ask about the plan of a session that now works in `root`. An open review stays where it began. */
export function planRootOf(name: SessionName, root: string): string {
  const place = readPlanPlace(name);
  return place && !place.settled && existsSync(place.root) ? place.root : root;
}

/**
 * There while every held session of a worktree has its file. It is missing in state that an earlier release left, and
 * while a held session's id is unknown; hooks then ask the server.
 */
export const allHeldPublishedFile = (stateDir: string): string => join(stateDir, "held-published");
