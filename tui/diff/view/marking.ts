// Marking files and folders viewed.
import type { FileEntry } from "../../../shared/protocol/index.ts";
import { plural } from "../../../shared/text/lines.ts";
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

/** Opens the first of these files that is still listed and not viewed, or says that there is none. */
export async function openUnviewed({ review, viewer, keymap, flash }: Host, files: FileEntry[]): Promise<void> {
  const next = files.map(({ path }) => review.entry(path)).find((file) => file && !file.viewed && file.stamp);
  if (next) return void (await viewer.open(next.path));
  await viewer.sync();
  const left = (review.snapshot?.files.length ?? 0) - review.viewedCount;
  if (left) flash(`${plural(left, "hidden file")} not viewed yet. ${keymap.press("show-all")} shows every file.`);
  else flash(`You have viewed every file. ${keymap.press("send")} sends the review.`, "success");
}
