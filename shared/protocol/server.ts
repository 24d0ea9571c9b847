import * as z from "zod";
import { Nothing } from "./common.ts";
import type { Events, Requests } from "./declare.ts";

export const SurfaceKind = z.enum(["terminal", "vscode", "editor"]);
export type SurfaceKind = z.infer<typeof SurfaceKind>;

/** Sent as `initializationOptions.lookover`. A client that sends none is a person's plain LSP editor. */
export const Hello = z.object({
  protocol: z.int().min(1),
  role: z.enum(["user", "agent"]),
  name: z.string().min(1).max(200).optional().describe("Shown as the author"),
  colleagues: z
    .boolean()
    .optional()
    .describe("It knows the author kind `colleague`. Other clients are not shown their words"),
  surface: SurfaceKind.optional().describe("Set by a client that shows the review to the person"),
});
export type Hello = z.infer<typeof Hello>;

/** Returned as `capabilities.experimental.lookover`. */
export const Welcome = z.object({ protocol: z.int(), release: z.string(), pid: z.int(), root: z.string() });
export type Welcome = z.infer<typeof Welcome>;

export const serverRequests = {
  "server/stop": {
    summary: "Ends the server. It needs no `initialize`, so that a server that cannot open its review can be stopped.",
    params: z.object({ reason: z.enum(["asked", "replaced"]).default("asked") }),
    result: z.object({ pid: z.int() }),
  },
  "server/status": {
    summary: "Says which server this is. It needs no `initialize`.",
    params: Nothing,
    result: Welcome,
  },
  "server/reset": {
    summary: "Removes everything stored for the worktree, and ends the server.",
    params: Nothing,
    result: z.object({ pid: z.int() }),
    userOnly: true,
  },
} satisfies Requests;

export const serverEvents = {
  "server/stopping": {
    summary: "The server is about to end. After `replaced`, leave the start of the next one to the newer client.",
    params: z.object({ reason: z.enum(["asked", "replaced", "reset", "idle", "gone"]) }),
  },
  "notice/show": {
    summary: "Something the person should be told, such as an agent clearing their comments.",
    params: z.object({ text: z.string() }),
  },
} satisfies Events;
