import * as z from "zod";
import { describeBytes, LIMITS } from "../limits.ts";

export const Nothing = z.object({});

export const RepoPath = z
  .string()
  .min(1)
  .max(4096)
  .refine(
    (path) => !path.includes("\0") && path.split("/").every((part) => !["", ".", "..", ".git"].includes(part)),
    "must be a file inside the worktree, relative to its root",
  )
  .describe("Relative to the worktree's root");

export const Ordinal = z.int().min(1).describe("Counts from 1");

export const Side = z.enum(["old", "new"]);
export type Side = z.infer<typeof Side>;

export const Version = z.string().min(1).max(128).describe("The content hash that names an immutable text");

export const ReviewId = z.string().min(1).max(64).describe("An id from `review/list`");

export const Timestamp = z.string().describe("ISO 8601");

export const Author = z.object({
  kind: z
    .enum(["user", "agent", "colleague"])
    .describe("`colleague`: from a pull request. Only for clients that ask for it in their hello"),
  name: z.string(),
});
export type Author = z.infer<typeof Author>;

export const Revision = z.string().min(1).max(1024);

export const PullUrl = z
  .string()
  .max(2048)
  .regex(/^https?:\/\/\S+$/)
  .describe("A pull request's address");

export const Scope = z.discriminatedUnion("kind", [
  z.object({ kind: z.enum(["worktree", "staged", "unstaged", "since-look", "since-plan", "round"]) }),
  z.object({ kind: z.literal("since-commit"), revision: Revision.describe("From here to the working tree") }),
  z.object({
    kind: z.literal("turn"),
    number: Ordinal.optional().describe("Left out: the last, whichever that is at the time"),
    through: Ordinal.optional().describe("The last of a run of turns"),
  }),
  z.object({ kind: z.literal("branch"), base: Revision.optional() }),
  z.object({
    kind: z.literal("commit"),
    revision: Revision.describe("REV or REV..REV"),
    pull: PullUrl.optional().describe("The pull request that it is read as a part of, and that gets its comments"),
  }),
  z.object({ kind: z.literal("pull-request"), url: PullUrl, sinceLook: z.boolean().optional() }),
  z.object({ kind: z.literal("patch"), id: Version, name: z.string().max(4096) }),
  z.object({ kind: z.literal("compare"), id: z.string().regex(/^[0-9a-z]{1,32}$/), name: z.string().max(4096) }),
]);
export type Scope = z.infer<typeof Scope>;

export const ScopeOrWorktree = Scope.default({ kind: "worktree" });

const PathText = z
  .string()
  .max(4096)
  .regex(/^[^\0]*$/, "cannot hold a NUL");

export const Pathspec = z
  .object({
    folder: z.union([z.literal(""), RepoPath]).describe("Where the patterns were typed; empty at the root"),
    patterns: z.array(PathText).min(1).max(10_000),
  })
  .describe("Narrows a list of files, as git's arguments after `--` do");
export type Pathspec = z.infer<typeof Pathspec>;

export const SessionRef = z
  .object({
    agent: z.string().min(1).max(200),
    id: z
      .string()
      .min(1)
      .max(500)
      .optional()
      .describe(
        "Left out: the session of the nearest process at or above `pid`, or else the agent's latest in this worktree",
      ),
    pid: z.int().min(2).optional().describe("The agent's process; its exit ends the session"),
  })
  .describe("An agent session");
export type SessionRef = z.infer<typeof SessionRef>;

export function textUpTo(bytes: number, what: string): z.ZodString {
  return z
    .string()
    .refine(
      (text) => Buffer.byteLength(text) <= bytes,
      `${what} is over the limit of ${describeBytes(bytes)}; shorten it`,
    );
}

export const Remark = textUpTo(LIMITS.commentBytes, "a comment");
export const CommentBody = Remark.refine((text) => text.trim() !== "", "a comment cannot be empty");
