// Joins the changes that a series of commits makes to one file.
import type { StoredFile } from "../../files/content.ts";
import { versioned } from "../../files/texts.ts";
import { combineHunks } from "./combine-hunks.ts";
import { invalid } from "./sections.ts";

/** What one section of a patch does to one file. */
export interface FileChange {
  path: string;
  oldPath?: string;
  old?: StoredFile;
  new?: StoredFile;
  binary: boolean;
  hunks: string[];
  note?: string;
  /** The short ids of its two sides, from git's `index` line. */
  blobs?: string[];
  commit: number;
}

type Steps = [FileChange, ...FileChange[]];

const lastOf = (steps: Steps): FileChange => steps.at(-1) ?? steps[0];

function follows(steps: Steps, next: FileChange): boolean {
  const [left, found] = [steps.findLast(({ blobs }) => blobs)?.blobs?.[1], next.blobs?.[0]];
  const sameBlob = !left || !found || left.startsWith(found) || found.startsWith(left);
  return sameBlob && Boolean(lastOf(steps).new) === Boolean(next.old);
}

function misfit(path: string): Error {
  return invalid(
    `the patch changes ${JSON.stringify(path)} more than once, and one change does not follow from the last`,
    "give a series whole and in order, or review the range from git diff A B",
  );
}

/** Each file's steps, under the name that it ends with. */
function stepsByFile(changes: FileChange[]): Steps[] {
  const files = new Map<string, Steps>();
  const replaced: Steps[] = [];
  for (const change of changes) {
    const { path, oldPath } = change;
    let earlier = files.get(oldPath ?? path);
    // Within one commit, a rename starts from the file as it was before that commit.
    if (oldPath && earlier && lastOf(earlier).commit === change.commit && change.commit > 0) earlier = undefined;
    if (earlier && !follows(earlier, change)) throw misfit(path);
    const occupant = oldPath ? files.get(path) : undefined;
    if (occupant && lastOf(occupant).new) throw misfit(path);
    if (occupant) replaced.push(occupant);
    if (earlier && oldPath) files.delete(oldPath);
    files.set(path, earlier ? [...earlier, change] : [change]);
  }
  return [...files.values(), ...replaced];
}

function combined(steps: Steps): FileChange {
  const [first, last] = [steps[0], lastOf(steps)];
  if (steps.length === 1) return first;
  const binary = steps.some((step) => step.binary);
  const hunks = binary ? [] : combineHunks(steps.map((step) => step.hunks));
  if (!hunks) throw misfit(last.path);
  const origin = first.oldPath ?? first.path;
  const oid = versioned(steps.map((step) => (step.new ?? step.old)?.oid).join()).version;
  // Only the steps that change a mode are sure to state it.
  const modeSteps = steps.filter((step) => step.old?.mode !== step.new?.mode);
  return {
    path: last.new || !first.old ? last.path : origin,
    oldPath: first.old && last.new && origin !== last.path ? origin : undefined,
    old: first.old && { oid, mode: (modeSteps[0]?.old ?? first.old).mode },
    new: last.new && { oid, mode: (modeSteps.at(-1)?.new ?? last.new).mode },
    binary,
    // `git diff -D` deletes a file without quoting it.
    hunks: !last.new && hunks.some((line) => /^[+ ]/.test(line)) ? [] : hunks,
    note: first.note,
    commit: last.commit,
  };
}

const isUndone = ({ old, new: now, oldPath, binary, hunks, note }: FileChange): boolean =>
  (!old && !now) || (old?.mode === now?.mode && !oldPath && !binary && !note && hunks.length === 0);

/** One change for each file, and apart from those the files that end as they began. */
export function netChanges(changes: FileChange[]): { changed: FileChange[]; undone: string[] } {
  const changed = new Map<string, FileChange>();
  const undone: string[] = [];
  for (const steps of stepsByFile(changes)) {
    const change = combined(steps);
    const other = changed.get(change.path);
    if (steps.length > 1 && isUndone(change)) undone.push(change.path);
    else if (!other) changed.set(change.path, change);
    else changed.set(change.path, { ...(other.new ? other : change), note: "replaces a file that the series deletes" });
  }
  return { changed: [...changed.values()], undone: undone.filter((path) => !changed.has(path)) };
}
