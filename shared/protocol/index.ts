// Clients import this folder with `import type` only: building the schemas would cost each of them about 15 ms.

import type * as z from "zod";
import { agentEvents, agentRequests } from "./agent.ts";
import { bufferRequests } from "./buffer.ts";
import { identityRequests } from "./identity.ts";
import { planEvents, planRequests } from "./plan.ts";
import { pullRequests } from "./pull.ts";
import { readingRequests } from "./reading.ts";
import { reviewEvents, reviewRequests } from "./review.ts";
import { roundRequests } from "./round.ts";
import { serverEvents, serverRequests } from "./server.ts";
import { sessionEvents, sessionRequests } from "./session.ts";
import { threadEvents, threadRequests } from "./thread.ts";
import { turnEvents, turnRequests } from "./turn.ts";
import { viewEvents, viewRequests } from "./view.ts";

export type * from "./agent.ts";
export type * from "./common.ts";
export type * from "./identity.ts";
export type * from "./plan.ts";
export type * from "./pull.ts";
export type * from "./reading.ts";
export type * from "./review.ts";
export type * from "./round.ts";
export type * from "./server.ts";
export type * from "./session.ts";
export type * from "./thread.ts";
export type * from "./turn.ts";
export type * from "./view.ts";

export const requests = {
  ...serverRequests,
  ...reviewRequests,
  ...identityRequests,
  ...threadRequests,
  ...viewRequests,
  ...planRequests,
  ...agentRequests,
  ...sessionRequests,
  ...readingRequests,
  ...turnRequests,
  ...roundRequests,
  ...pullRequests,
  ...bufferRequests,
};

export const events = {
  ...serverEvents,
  ...reviewEvents,
  ...threadEvents,
  ...viewEvents,
  ...planEvents,
  ...agentEvents,
  ...sessionEvents,
  ...turnEvents,
};

export type Method = keyof typeof requests;
/** What a client sends. */
export type Params<M extends Method> = z.input<(typeof requests)[M]["params"]>;
/** What a handler gets: validated, with defaults filled in. */
export type ValidParams<M extends Method> = z.output<(typeof requests)[M]["params"]>;
export type Result<M extends Method> = z.output<(typeof requests)[M]["result"]>;

export type EventName = keyof typeof events;
export type EventParams<E extends EventName> = z.output<(typeof events)[E]["params"]>;
