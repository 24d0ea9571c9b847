// A diff in two windows, for an editor whose plugin lays them out. The new side is the file itself where it can be.
import { lstatSync } from "node:fs";
import { join } from "node:path";
import type { Result, Side, ValidParams } from "../../shared/protocol/index.ts";
import { endsInWorkingTree } from "../../shared/sides.ts";
import type { Lines } from "../../shared/text/lines.ts";
import type { DiffRecord } from "./diff-documents.ts";
import type { Editor } from "./editor.ts";
import { type Action, overlap, type Page } from "./page.ts";
import { commentAction, reviewActions, unfinishedComments } from "./review-actions.ts";
import { type PlacedThread, threadActions, threadNote } from "./thread-notes.ts";

export async function diffSides(
  editor: Editor,
  { scope, path }: ValidParams<"buffer/diffSides">,
): Promise<Result<"buffer/diffSides">> {
  const { blocks, ...diff } = await editor.ask("review/file", { scope, path, force: true });
  const { oldPath, oldVersion, newVersion } = diff;
  const file = join(editor.host.places.root, diff.path);
  // An editor would follow a symbolic link, and show what it points at.
  const isPlainFile = lstatSync(file, { throwIfNoEntry: false })?.isFile() === true;
  const onDisk = endsInWorkingTree(scope) && newVersion !== undefined && !diff.binary && isPlainFile;
  const record = { scope, path: diff.path, oldPath, oldVersion, ...(onDisk ? { onDisk } : { newVersion }) };
  const { diffs } = editor.documents;
  const first = blocks[0]?.lines.findIndex(({ kind }) => kind !== "context") ?? 0;
  return {
    ...diff,
    oldFile: diffs.create(record, "old"),
    newFile: onDisk ? file : diffs.create(record, "new"),
    onDisk,
    firstLine: Math.max(1, (blocks[0]?.newStart ?? 1) + first),
  };
}

/** The diff that this editor has open with the file itself as its new side. */
export function diffAround(editor: Editor, path: string): DiffRecord | undefined {
  const open = editor.buffers.all().map(({ file }) => editor.documents.diffs.at(file));
  return open.findLast((diff) => diff?.onDisk && diff.path === path);
}

/** The threads of a diff, each on the side where it belongs. */
export async function threadsOfDiff(editor: Editor, diff: DiffRecord): Promise<(PlacedThread & { side: Side })[]> {
  const { scope, path, oldPath, oldVersion } = diff;
  // A server that has restarted knows a version only once it has read that text.
  const current = await editor.ask("review/file", { scope, path, live: true });
  const buffer = editor.bufferOf(join(editor.host.places.root, path));
  const newVersion = !diff.onDisk ? diff.newVersion : buffer ? editor.versionOf(buffer.text) : current.newVersion;
  const placed = await editor.ask("thread/placements", { path, oldPath, oldVersion, newVersion });
  return placed.map(({ thread, placement: { side, fit, line = 1, endLine = line } }) => ({
    thread,
    side,
    fit,
    line,
    endLine,
  }));
}

export async function sidePage(editor: Editor, diff: DiffRecord, side: Side): Promise<Page> {
  const { scope, path } = diff;
  const placed = (await threadsOfDiff(editor, diff)).filter((place) => place.side === side);
  const version = side === "old" ? diff.oldVersion : diff.newVersion;
  const actions = async (at: Lines): Promise<Action[]> => [
    ...(version ? [commentAction({ scope, path, side, version, ...at })] : []),
    ...placed.filter((place) => overlap(place, at)).flatMap(({ thread }) => threadActions(thread)),
    ...(await unfinishedComments(editor, path)),
    commentAction({ scope, path }),
    ...(await reviewActions(editor)),
  ];
  return { notes: placed.map(threadNote), actions };
}
