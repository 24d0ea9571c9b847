import * as z from "zod";
import { SentReview } from "./agent.ts";
import { Nothing, Ordinal, RepoPath, ScopeOrWorktree, Version } from "./common.ts";
import type { Requests } from "./declare.ts";
import { FileDiff } from "./review.ts";

export const bufferRequests = {
  "buffer/version": {
    summary:
      "Names the text of a buffer that this client has open through `textDocument/didOpen`, unsaved edits included.",
    params: z.object({ uri: z.string() }),
    result: z.object({ version: Version, documentVersion: z.int() }).nullable(),
  },
  "buffer/diffSides": {
    summary:
      "Names two documents for a file's diff, for an editor's plugin. It fills them from `text/get` and opens them with `textDocument/didOpen`; they then have threads and code actions like a file.",
    params: z.object({ scope: ScopeOrWorktree, path: RepoPath }),
    result: FileDiff.omit({ blocks: true }).extend({
      oldFile: z.string(),
      newFile: z.string(),
      onDisk: z.boolean().describe("`newFile` is the file in the worktree, to be opened as it is"),
      firstLine: Ordinal.describe("Where the first change is on the new side"),
    }),
    userOnly: true,
  },
  "editor/sendMenu": {
    summary:
      "`verdict/preview` in words, for an editor's plugin. Pass a choice's `verdict` and `to` to `verdict/send`.",
    params: Nothing,
    result: z.object({
      sessions: z.array(z.object({ label: z.string(), state: z.string() })),
      choices: z.array(z.object({ title: z.string(), verdict: SentReview.shape.verdict, to: z.string().optional() })),
      leftBehind: z.array(z.string()).describe("The drafts that would not go with it"),
    }),
    userOnly: true,
  },
} satisfies Requests;
