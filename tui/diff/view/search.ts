import type { FileEntry } from "../../../shared/protocol/index.ts";
import { plural } from "../../../shared/text/lines.ts";
import { searchPattern } from "../../../shared/text/search.ts";
import type { FileView } from "../layout/file-view.ts";
import type { Item } from "../layout/items.ts";
import type { Needs } from "./context.ts";

type Host = Needs<"review" | "viewer" | "flash" | "interrupted">;

const FILES_AT_ONCE = 16;

/** Moves to the next match in this file, then in the files after it, and round to the start. */
export async function findMatch(host: Host, step: 1 | -1): Promise<void> {
  const { viewer, review } = host;
  const pattern = searchPattern(viewer.query);
  const matches = (line?: { text: string }): boolean => (line?.text.search(pattern) ?? -1) >= 0;
  const isMatch = (item: Item): boolean => item.kind === "code" && (matches(item.new) || matches(item.old));
  const jump = (fileView: FileView | undefined, from?: number): boolean => {
    const index = fileView?.findItem(from ?? (step > 0 ? 0 : fileView.items.length - 1), step, isMatch);
    const item = fileView?.items[index ?? -1];
    if (!fileView || index === undefined || item?.kind !== "code") return false;
    fileView.side = matches(item.new) ? "new" : "old";
    fileView.jumpTo(index);
    viewer.stream.revealMatch(fileView, item[fileView.side] ?? item.old);
    return true;
  };
  const holdsMatch = async ({ path }: FileEntry): Promise<boolean> => {
    // A file may leave the diff during the search.
    const diff = await review.files.diff(review.scope, path).catch(() => undefined);
    return diff?.blocks.some((block) => block.lines.some(matches)) ?? false;
  };

  if (jump(viewer.fileView, (viewer.fileView?.cursor ?? 0) + step)) return;
  const at = review.indexOf(viewer.path);
  const others = [
    ...review.entries.slice(at + 1),
    ...review.entries.slice(0, at + (viewer.fileView?.file.folded ? 1 : 0)),
  ];
  if (step < 0) others.reverse();
  for (let done = 0; done < others.length; done += FILES_AT_ONCE) {
    if (host.interrupted) return host.flash("The search was stopped.");
    if (done) host.flash(`Searching file ${done} of ${others.length}… Esc stops.`);
    const batch = others.slice(done, done + FILES_AT_ONCE);
    const found = batch[(await Promise.all(batch.map(holdsMatch))).indexOf(true)];
    if (!found) continue;
    host.flash("");
    if (found.generated) review.files.unfolded.add(found.path);
    return void jump(await viewer.open(found.path));
  }
  const hidden = review.hidden.files ? ` Not searched: ${plural(review.hidden.files, "hidden file")}.` : "";
  if (jump(viewer.fileView)) host.flash(`No match in other files; went round.${hidden}`);
  else host.flash(`No match for “${viewer.query}” in this diff.${hidden}`, "warning");
}
