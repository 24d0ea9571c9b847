import * as z from "zod";
import { Nothing, Ordinal, Pathspec, RepoPath, Scope, Side, Version } from "./common.ts";
import type { Events, Requests } from "./declare.ts";
import { FileDiff, Snapshot } from "./review.ts";
import { SurfaceKind } from "./server.ts";
import { threadRequests } from "./thread.ts";

export const Selection = z.object({
  scope: Scope,
  path: RepoPath,
  block: Ordinal.optional(),
  line: Ordinal.optional(),
  endLine: Ordinal.optional(),
  side: Side.optional(),
});
export type Selection = z.infer<typeof Selection>;

export const viewRequests = {
  "view/open": {
    summary: "What a view needs for its first frame, in one answer. Like other `live` reads, it trusts the watcher.",
    params: z.object({ scope: Scope, pathspec: Pathspec.optional() }),
    result: z.object({
      snapshot: Snapshot,
      selection: Selection.optional().describe("Where the person last was, if that is in this scope"),
      first: z
        .object({
          diff: FileDiff,
          texts: z.array(z.object({ version: Version, text: z.string() })),
          threads: threadRequests["thread/placements"].result,
        })
        .optional()
        .describe("The file to show"),
    }),
  },
  "view/select": {
    summary: "The person moved this view's cursor, which makes it the review's selection.",
    params: Selection.extend({ version: Version.optional().describe("The text that `line` counts in") }),
    result: Nothing,
    userOnly: true,
  },
  "view/selection": {
    summary: "The selection of the view used last, followed to where its code is now. Checks git first, unless `live`.",
    params: z.object({ live: z.boolean().default(false) }),
    result: Selection.nullable(),
  },
  "view/typing": {
    summary: "The person started or stopped typing in this view.",
    params: z.object({ typing: z.boolean() }),
    result: Nothing,
    userOnly: true,
  },
  "view/navigate": {
    summary: "Moves the selection, and the cursor of the view used last, unless the person is typing.",
    params: z.object({
      scope: Scope.optional().describe("Left out: the selection's"),
      path: RepoPath.optional(),
      block: Ordinal.optional(),
      line: Ordinal.optional(),
      side: Side.optional(),
      direction: z.enum(["next-file", "previous-file", "next-block", "previous-block"]).optional(),
    }),
    result: z.object({ selection: Selection, moved: z.boolean() }),
  },
  "view/surfaces": {
    summary: "The attached surfaces, the one used last first.",
    params: Nothing,
    result: z.array(z.object({ kind: SurfaceKind })),
  },
  "view/raise": {
    summary: "Asks the surface used last to show the review.",
    params: Nothing,
    result: z.object({ kind: SurfaceKind }).nullable(),
  },
} satisfies Requests;

export const viewEvents = {
  "view/reveal": {
    summary: "Move the cursor here, unless the person is typing.",
    params: z.object({ selection: Selection }),
  },
  "view/raised": { summary: "Show the review: somebody ran `lookover open`.", params: Nothing },
} satisfies Events;
