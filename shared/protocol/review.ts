import * as z from "zod";
import { Nothing, Ordinal, Pathspec, RepoPath, Scope, ScopeOrWorktree, Side, Version } from "./common.ts";
import type { Events, Requests } from "./declare.ts";

export const FileStatus = z.enum([
  "added",
  "untracked",
  "modified",
  "deleted",
  "renamed",
  "type-changed",
  "conflicted",
  "unchanged",
]);
export type FileStatus = z.infer<typeof FileStatus>;

export const FileEntry = z.object({
  path: RepoPath,
  oldPath: RepoPath.optional(),
  status: FileStatus,
  additions: z.int(),
  deletions: z.int(),
  binary: z.boolean(),
  note: z.string().optional().describe("What changed apart from lines: mode, submodule, symlink, conflict, empty file"),
  generated: z.boolean().optional().describe("A generated or lock file, which surfaces fold"),
  viewed: z.boolean().optional(),
  stamp: z.string().describe("Changes whenever either side may have; a loaded diff is current while this is the same"),
});
export type FileEntry = z.infer<typeof FileEntry>;

export const ShownFile = z.object({ scope: ScopeOrWorktree, path: RepoPath, stamp: z.string() });
export type ShownFile = z.infer<typeof ShownFile>;

export const SkippedFile = z.object({ path: z.string(), reason: z.string() });
export type SkippedFile = z.infer<typeof SkippedFile>;

export const Stats = z.object({ files: z.int(), additions: z.int(), deletions: z.int() });
export type Stats = z.infer<typeof Stats>;

export const Snapshot = z.object({
  root: z.string(),
  scope: Scope,
  scopeLabel: z.string().describe("The scope in words, for a header"),
  scopes: z.array(z.string()).optional().describe("The kinds of scope that can be opened here. Jujutsu has no staging"),
  branch: z.string().optional().describe("In Jujutsu, a bookmark or the change's id"),
  head: z.string().optional(),
  sequence: z.int().describe("Orders snapshots and `review/changed` within one run of the server"),
  counted: z.boolean().describe("False while line counts are still being taken; `review/changed` follows"),
  stats: Stats,
  files: z.array(FileEntry).describe("In git's path order"),
  hidden: Stats.optional().describe("What the pathspec left out of `files` and `stats`"),
  skipped: z.array(SkippedFile),
  unlisted: z.int().describe("Untracked files past the limit, which are only counted"),
});
export type Snapshot = z.infer<typeof Snapshot>;

export const DiffLine = z.object({
  kind: z.enum(["context", "added", "removed"]),
  oldLine: Ordinal.optional(),
  newLine: Ordinal.optional(),
  text: z.string().describe("Without its line ending"),
  noNewline: z.boolean().optional().describe("The file ends here, with no final newline"),
  moved: z
    .object({ path: RepoPath, line: Ordinal })
    .optional()
    .describe("With `includeMoves`: where the same code left, or arrived"),
});
export type DiffLine = z.infer<typeof DiffLine>;

export const Block = z.object({
  index: Ordinal,
  heading: z.string().describe("The enclosing function, as git names it"),
  oldStart: z.int(),
  oldCount: z.int(),
  newStart: z.int(),
  newCount: z.int(),
  lines: z.array(DiffLine),
  viewed: z.boolean().optional(),
});
export type Block = z.infer<typeof Block>;

export const BinarySide = z.object({
  bytes: z.int().optional().describe("Left out where it is too large to read"),
  width: z.int().optional(),
  height: z.int().optional(),
});
export type BinarySide = z.infer<typeof BinarySide>;

export const FileDiff = FileEntry.extend({
  blocks: z.array(Block),
  oldVersion: Version.optional().describe("Left out where that side has no text"),
  newVersion: Version.optional(),
  partial: z.boolean().optional().describe("The texts hold only the blocks' lines, as in a patch; the rest is blank"),
  tooLarge: z.boolean().optional().describe("Past the patch limit, so `blocks` is empty; ask again with `force`"),
  patch: z.string().optional(),
  unseen: z
    .array(z.object({ block: Ordinal, text: z.string() }))
    .optional()
    .describe("What changed in a diff block that its lines do not show: `line endings LF → CRLF on 3 lines`"),
  sizes: z
    .object({ old: BinarySide.optional(), new: BinarySide.optional(), text: z.string() })
    .optional()
    .describe("Of a binary file, with an image's dimensions"),
});
export type FileDiff = z.infer<typeof FileDiff>;

const AbsolutePath = z
  .string()
  .max(4096)
  .regex(/^\/[^\0]*$/, "must be an absolute path");

export const reviewRequests = {
  "review/snapshot": {
    summary: "The changed files of a scope. Checks git first, unless `live`.",
    params: z.object({
      scope: ScopeOrWorktree,
      live: z.boolean().default(false).describe("For surfaces: trust the watcher, and do not wait for line counts"),
      pathspec: Pathspec.optional(),
    }),
    result: Snapshot,
  },
  "review/file": {
    summary: "One file's diff blocks. A file without changes has its versions and no blocks.",
    params: z.object({
      scope: ScopeOrWorktree,
      path: RepoPath,
      live: z.boolean().default(false),
      ignoreWhitespace: z.boolean().default(false),
      includePatch: z.boolean().default(false),
      includeMoves: z.boolean().default(false).describe("It reads the whole scope; a surface uses `move/list`"),
      force: z.boolean().default(false),
    }),
    result: FileDiff,
  },
  "review/bytes": {
    summary: "One side of a file as bytes, such as an image's. Refused past 20 MiB.",
    params: z.object({ scope: ScopeOrWorktree, path: RepoPath, side: Side }),
    result: z.object({
      base64: z.string().optional().describe("Left out where that side has no file, and in a patch"),
    }),
  },
  "review/reload": {
    summary: "Forgets what is cached, reads git again and tells every surface.",
    params: Nothing,
    result: Nothing,
  },
  "review/markViewed": {
    summary: "Marks a file's changes in a scope viewed, or one diff block of them, or takes the mark away.",
    params: z.object({
      scope: ScopeOrWorktree,
      path: RepoPath,
      viewed: z.boolean(),
      block: Ordinal.optional().describe("Only this diff block. The file is viewed once all of its blocks are"),
      ignoreWhitespace: z.boolean().optional().describe("`block` counts the blocks that are shown with this"),
      stamp: z.string().optional().describe("The stamp that was on screen; refused if the file has changed since"),
    }),
    result: Nothing,
    userOnly: true,
  },
  "patch/load": {
    summary: "Keeps a patch so that it can be reviewed, and returns its scope.",
    params: z.object({ text: z.string(), name: z.string().max(4096) }),
    result: z.object({ scope: Scope }),
  },
  "compare/load": {
    summary: "Opens two files or two folders for review, and returns their scope. `/dev/null` stands for no file.",
    params: z.object({
      old: AbsolutePath,
      new: AbsolutePath,
      name: z.string().max(4096),
      path: RepoPath.optional().describe("The path under which two files are listed. Left out: the new one's name"),
      copy: z.boolean().default(false).describe("Review copies, since the files will soon be removed"),
    }),
    result: z.object({ scope: Scope }),
  },
  "text/get": {
    summary: "The whole text of a version that the server named lately.",
    params: z.object({ version: Version }),
    result: z.object({ text: z.string() }),
  },
  "text/put": {
    summary: "Names a text that a client shows, so that comments can be placed on it.",
    params: z.object({ text: z.string() }),
    result: z.object({ version: Version }),
  },
} satisfies Requests;

export const reviewEvents = {
  "review/changed": {
    summary: "Files, counts, viewed marks or HEAD changed in some scope. Ask again for what is on screen.",
    params: z.object({
      sequence: z.int(),
      paths: z.array(z.string()).optional().describe("Given when only these files changed"),
    }),
  },
} satisfies Events;
