import * as z from "zod";
import { LIMITS } from "../limits.ts";
import {
  Author,
  CommentBody,
  Nothing,
  Ordinal,
  RepoPath,
  ReviewId,
  Scope,
  ScopeOrWorktree,
  Side,
  Timestamp,
  textUpTo,
  Version,
} from "./common.ts";
import type { Events, Requests } from "./declare.ts";

const MessageId = z.string().min(1).max(64);
const DraftId = z.string().min(1).max(200);

export const Place = z
  .object({
    scope: ScopeOrWorktree,
    path: RepoPath,
    side: Side.default("new"),
    line: Ordinal.optional(),
    endLine: Ordinal.optional(),
    block: Ordinal.optional(),
    ignoreWhitespace: z.boolean().optional().describe("`block` counts in the diff that hides changes of whitespace"),
    stamp: z.string().optional().describe("Of the diff that `block` counts in; refused if the file has changed since"),
    version: Version.optional().describe("The text that the line numbers count in. Left out: the file as it is now"),
  })
  .describe("A line, a range, a diff block, or with none of them the file");
export type Place = z.infer<typeof Place>;
export type PlaceInput = z.input<typeof Place>;

export const Timing = z
  .enum(["now", "next-step", "on-send"])
  .describe(
    "When the person's words reach the agent: now, waking it; at its next step; or held until the review is sent",
  );
export type Timing = z.infer<typeof Timing>;
const When = Timing.optional().describe(
  "Left out: held if the thread is, or else as the configuration's `deliver` says",
);

export const Message = z.object({
  id: MessageId,
  body: z.string(),
  author: Author,
  createdAt: Timestamp,
  editedAt: Timestamp.optional(),
  deliveredTo: z.array(z.string()).describe("The agents that were given this wording"),
  held: z.boolean().optional().describe("No agent sees it until the review is sent"),
  unshared: z
    .boolean()
    .optional()
    .describe("It belongs to a pull request, and no agent sees it until the thread is handed over"),
  forge: z.enum(["posted", "unposted"]).optional().describe("It is on a pull request, or was written for one"),
  unread: z.boolean().optional().describe("An agent wrote it, and the person has not had it on screen"),
});
export type Message = z.infer<typeof Message>;

export const StaleReason = z.enum(["edited", "removed", "left-diff"]);
export type StaleReason = z.infer<typeof StaleReason>;

export const Thread = Message.extend({
  path: RepoPath,
  side: Side,
  line: Ordinal.optional(),
  endLine: Ordinal.optional().describe("Given for a range of more than one line"),
  block: Ordinal.optional().describe("Given when it was written on a whole diff block"),
  scope: Scope.describe("The scope it was written in"),
  pinned: z
    .boolean()
    .optional()
    .describe("Its code is in that scope alone, so its lines do not count in the working tree"),
  quote: z.array(z.string()).describe("The code it was written about"),
  now: z.array(z.string()).optional().describe("What replaced that code, or how it reads since it was reformatted"),
  surroundings: z
    .string()
    .optional()
    .describe("A digest of the code around it, by which an import tells it from twins"),
  pullRequest: z.string().optional().describe("The address of the pull request that it belongs to"),
  stale: z.boolean(),
  staleReason: StaleReason.optional(),
  resolved: z.boolean(),
  archived: z.boolean(),
  delivered: z.boolean().describe("Everything the person wrote in it has reached an agent"),
  replies: z.array(Message),
});
export type Thread = z.infer<typeof Thread>;

export const Placement = z.object({
  id: MessageId,
  side: Side,
  fit: z
    .enum(["on", "replacement", "near", "file"])
    .describe("On its own code; on what replaced it; where it used to be; or at the top of the file"),
  line: Ordinal.optional(),
  endLine: Ordinal.optional(),
});
export type Placement = z.infer<typeof Placement>;

export const Draft = z.object({
  id: DraftId,
  text: z.string(),
  updatedAt: Timestamp,
  place: z
    .object({
      path: RepoPath,
      side: Side,
      line: Ordinal.optional(),
      endLine: Ordinal.optional(),
      quote: z.array(z.string()),
    })
    .optional()
    .describe("For a new comment: where its code is now"),
});
export type Draft = z.infer<typeof Draft>;

const ImportedMessage = z.object({
  body: CommentBody,
  author: Author.optional(),
  createdAt: z.iso.datetime().optional(),
});

export const Imported = Place.extend({
  ...ImportedMessage.shape,
  ...Thread.pick({
    resolved: true,
    pinned: true,
    now: true,
    surroundings: true,
    stale: true,
    staleReason: true,
  }).partial().shape,
  quote: z.array(z.string()).optional().describe("From an export: the code that the comment must be on"),
  replies: z.array(ImportedMessage).optional(),
});
export type Imported = z.infer<typeof Imported>;

const OnScreen = Scope.optional().describe("The scope on screen. A pull request has threads of its own");

const Count = z.object({ count: z.int() });

export const threadRequests = {
  "thread/list": {
    summary: "A review's threads, by path and line. Checks git first, unless `live`.",
    params: z.object({
      path: RepoPath.optional(),
      includeArchived: z.boolean().default(false),
      scope: OnScreen,
      review: ReviewId.optional().describe("Left out: the current one"),
      live: z.boolean().default(false),
    }),
    result: z.array(Thread),
  },
  "thread/placements": {
    summary:
      "A file's threads, each with where it belongs on the given texts. An archived one comes only if its code differs between them.",
    params: z.object({
      path: RepoPath,
      oldPath: RepoPath.optional(),
      oldVersion: Version.optional(),
      newVersion: Version.optional(),
      includeArchived: z.boolean().default(true),
      scope: OnScreen,
    }),
    result: z.array(z.object({ thread: Thread, placement: Placement })),
  },
  "thread/add": {
    summary: "Starts a thread at a place, or at a draft's anchor, which uses the draft up.",
    params: z.object({ place: Place.optional(), draft: DraftId.optional(), body: CommentBody, when: When }),
    result: Thread,
  },
  "thread/import": {
    summary: "Starts many threads, all or none.",
    params: z.object({ comments: z.array(Imported) }),
    result: z.object({ ids: z.array(MessageId) }),
  },
  "thread/reply": {
    summary: "Adds a reply. A draft that is named is used up.",
    params: z.object({ id: MessageId, body: CommentBody, draft: DraftId.optional(), when: When }),
    result: Thread,
  },
  "thread/edit": {
    summary: "Rewords a comment or a reply. An agent can reword only its own.",
    params: z.object({ id: MessageId, body: CommentBody, draft: DraftId.optional(), when: When }),
    result: Thread,
  },
  "thread/deliver": {
    summary:
      "Holds a thread's undelivered words, lets them go, or sends them now. That also hands over a pull request's thread.",
    params: z.object({ id: MessageId, when: Timing }),
    result: Thread,
    userOnly: true,
  },
  "thread/resolve": {
    summary: "Resolves a thread, or reopens it.",
    params: z.object({ id: MessageId, resolved: z.boolean() }),
    result: Thread,
  },
  "thread/markRead": {
    summary: "These comments and replies have been on the person's screen.",
    params: z.object({ ids: z.array(MessageId).max(10_000) }),
    result: Nothing,
    userOnly: true,
  },
  "thread/delete": {
    summary: "Deletes a thread or one reply. It can be undone.",
    params: z.object({ id: MessageId }),
    result: Nothing,
  },
  "thread/clear": {
    summary:
      "Deletes all threads, one file's, or the stale ones. An agent, or `staleOnly`, spares the undelivered. It can be undone.",
    params: z.object({ path: RepoPath.optional(), staleOnly: z.boolean().default(false) }),
    result: Count.extend({ spared: z.int().describe("Kept because they have not been delivered") }),
  },
  "thread/undo": {
    summary: "Brings back what was last deleted or cleared.",
    params: z.object({ scope: OnScreen }),
    result: Count,
  },
  "text/follow": {
    summary: "Where a line of one version is in another, so that a cursor can stay on its code.",
    params: z.object({ from: Version, to: Version, lines: z.array(Ordinal).max(1000) }),
    result: z.array(z.object({ line: Ordinal, same: z.boolean().describe("False: only the nearest place") })),
  },
  "draft/open": {
    summary: "Takes the anchor of a new comment now, before the typing starts.",
    params: z.object({ place: Place }),
    result: Draft,
    userOnly: true,
  },
  "draft/save": {
    summary: "Keeps half-typed text, under the id from `draft/open` or one that the client makes up.",
    params: z.object({ id: DraftId, text: textUpTo(4 * LIMITS.planBytes, "a draft") }),
    result: Nothing,
    userOnly: true,
  },
  "draft/list": {
    summary: "The drafts that hold text, newest first.",
    params: Nothing,
    result: z.array(Draft),
    userOnly: true,
  },
  "draft/discard": {
    summary: "Throws a draft away.",
    params: z.object({ id: DraftId }),
    result: Nothing,
    userOnly: true,
  },
} satisfies Requests;

export const threadEvents = {
  "thread/changed": {
    summary: "A thread was written, delivered, moved or went stale.",
    params: z.object({
      paths: z.array(z.string()).optional().describe("Given when only these files' threads changed"),
    }),
  },
} satisfies Events;
