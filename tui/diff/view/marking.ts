// Marking files and folders viewed.
import type { FileDiff, FileEntry } from "../../../shared/protocol/index.ts";
import { LATE_CHANGE_NOTICE } from "../../../shared/reading/late-changes.ts";
import { plural } from "../../../shared/text/lines.ts";
import type { FileView } from "../layout/file-view.ts";
import type { Needs } from "./context.ts";

type Host = Needs<"client" | "review" | "viewer" | "keymap" | "flash">;

/** The server refuses a file that has changed since its stamp. */
export async function markViewed(
  { client, review }: Host,
  files: readonly Pick<FileEntry, "path" | "stamp">[],
  viewed: boolean,
): Promise<void> {
  const { scope } = review;
  try {
    for (const { path, stamp } of files) await client.request("review/markViewed", { scope, path, viewed, stamp });
  } finally {
    await review.loadSnapshot();
  }
}

/** The diffs of whose hidden whitespace the person has been warned. */
const warnedOfWhitespace = new WeakSet<FileDiff>();

/** Goes to a change that arrived out of sight, in the file or in one block of it. False if there is none. */
export function showLateChange({ review, viewer, flash }: Host, fileView: FileView, block?: number): boolean {
  const { diff } = fileView.file;
  const { lateChanges } = viewer.stream;
  const inBlock = block && new Set(diff.blocks[block - 1]?.lines);
  const first = lateChanges.of(review.scope, diff).find((line) => !inBlock || inBlock.has(line));
  if (!first) return false;
  fileView.goToLine(first.newLine ? "new" : "old", first.newLine ?? first.oldLine ?? 1);
  flash(`Not marked yet: ${LATE_CHANGE_NOTICE}.`, "warning");
  lateChanges.noteLedTo(review.scope, diff, first);
  return true;
}

/** Says, once, that a mark would cover changes of whitespace that are hidden. False if it need not. */
export function warnOfWhitespace({ review, keymap, flash }: Host, { file: { diff } }: FileView): boolean {
  if (!review.files.ignoreWhitespace || warnedOfWhitespace.has(diff)) return false;
  const { additions = 0, deletions = 0 } = review.entry(diff.path) ?? {};
  const onScreen = diff.blocks.flatMap(({ lines }) => lines).filter(({ kind }) => kind !== "context").length;
  if (onScreen >= additions + deletions) return false;
  warnedOfWhitespace.add(diff);
  const show = keymap.press("whitespace");
  flash(`Changes of whitespace are hidden here. ${show} shows them; or mark it again.`, "warning");
  return true;
}

/** Opens the first of these files that is still listed and not viewed, or says that there is none. */
export async function openUnviewed({ review, viewer, keymap, flash }: Host, files: FileEntry[]): Promise<void> {
  const next = files.map(({ path }) => review.entry(path)).find((file) => file && !file.viewed && file.stamp);
  if (next) return void (await viewer.open(next.path));
  await viewer.sync();
  const left = (review.snapshot?.files.length ?? 0) - review.viewedCount;
  if (left) flash(`${plural(left, "hidden file")} not viewed yet. ${keymap.press("show-all")} shows every file.`);
  else flash(`You have viewed every file. ${keymap.press("send")} sends the review.`, "success");
}
