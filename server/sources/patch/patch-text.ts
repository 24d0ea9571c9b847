// Reads a patch, as tools write it and people save it. Every file that it names is listed, or the patch is refused.
import { stripVTControlCharacters } from "node:util";
import { nothingIfGone } from "../../../shared/errors.ts";
import { MODES } from "../../files/modes.ts";
import { sortByPath } from "../../files/names.ts";
import { versioned } from "../../files/texts.ts";
import { blocksOf, parseHunks, withoutBom } from "../common/blocks.ts";
import { countsOf } from "../common/file-diff.ts";
import type { Row } from "../common/rows.ts";
import { NO_LINES, rowOf } from "../common/rows.ts";
import { type Mention, mentionByDiff, mentionByGit, NO_CONTENT, rootsOfFolders } from "./mentions.ts";
import { asRepoPath, nameOf, type Roots } from "./names.ts";
import { invalid, type Section, sectionsOf } from "./sections.ts";
import { type FileChange, netChanges } from "./series.ts";

function changeOf(section: Section, roots: Roots | undefined): FileChange {
  const { fields, binary, hunks, reached, undated, announced, commit } = section;
  const path = asRepoPath(nameOf(section, roots));
  const bare = hunks.length === 0 && !binary;
  if (bare && !announced && (fields.has("+++") || [...fields.keys()].every((field) => field === "index")))
    throw invalid(`the patch is cut short at ${JSON.stringify(path)}`);
  const header = [...fields].filter(([field]) => field !== "index" || binary);
  const oid = versioned(`${section.names}\0${header}\0${hunks.map((line) => `${line}\n`).join("")}`).version;
  const side = (name: string, lines: number, absence: string, ...modes: string[]): FileChange["old"] =>
    fields.get(name) === "/dev/null" || fields.has(absence) || (undated.has(name) && lines === 0)
      ? undefined
      : { oid, mode: modes.map((mode) => fields.get(mode)).find(Boolean) ?? MODES.file };
  const old = side("---", reached[0], "new file mode", "old mode", "deleted file mode");
  const now = side("+++", reached[1], "deleted file mode", "new mode", "new file mode");
  if ((!old && (!now || reached[0] > 0)) || (!now && reached[1] > 0)) {
    throw invalid(`the patch's header and lines disagree on whether ${JSON.stringify(path)} exists`);
  }
  const [oldPath, original] = [fields.get("rename from"), fields.get("copy from")];
  const note = original ? `copied from ${original}` : bare && announced ? NO_CONTENT : undefined;
  const blobs = /^(\w+)\.\.(\w+)/.exec(fields.get("index") ?? "")?.slice(1);
  return { path, oldPath: oldPath && asRepoPath(oldPath), old, new: now, binary, hunks, note, blobs, commit };
}

function rowOfChange({ path, oldPath, old, new: now, binary, note, hunks: lines }: FileChange): Row {
  const hunks = lines.map((line) => `${line}\n`).join("");
  const counts = { ...countsOf(blocksOf(parseHunks(hunks))), binary };
  return rowOf({ path, oldPath, old, new: now, note, counts, hunks });
}

function rowOfMention(path: string, { status, note }: Mention): Row {
  const file = { mode: MODES.file, oid: versioned(note).version };
  const sides = { old: status === "added" ? undefined : file, new: status === "deleted" ? undefined : file };
  return rowOf({ path, ...sides, conflicted: status === "conflicted", note, counts: NO_LINES, hunks: "" });
}

/** A series is mailed oldest first, and `git log` prints it newest first. */
function inOrder(changes: FileChange[], fromLog: boolean): ReturnType<typeof netChanges> {
  try {
    if (fromLog) return netChanges(changes.toSorted((a, b) => b.commit - a.commit));
  } catch (error) {
    nothingIfGone(error);
  }
  return netChanges(changes);
}

export function readPatch(saved: string): { rows: Row[]; skipped: Map<string, string> } {
  const coloured = /^\p{Cc}\[[\d;]*m(diff|---) /mu.test(saved);
  const text = withoutBom(coloured ? stripVTControlCharacters(saved) : saved);
  if (/\r(--- |@@ -)/.test(text) && !text.trimEnd().includes("\n")) {
    throw invalid("the patch's lines end in a carriage return alone", "save it with LF or CRLF line endings");
  }
  const { sections, prose } = sectionsOf(text);
  const roots = rootsOfFolders(sections, prose);
  const changes = sections.map((section) => changeOf(section, roots));
  const { changed, undone } = inOrder(changes, /^commit [0-9a-f]{7}/.test(text));
  const rows = new Map(changed.map((change) => [change.path, rowOfChange(change)]));
  const skipped = new Map(undone.map((path) => [path, "the series undoes its own changes to it"]));
  // In git's patches, a line that reads like one of diff's is part of a commit's message.
  const byGit = sections.some(({ names }) => names !== undefined);
  for (const line of prose) {
    const mention = mentionByGit(line) ?? (byGit ? undefined : mentionByDiff(line, roots));
    if (!mention) continue;
    if (mention.status === "unknown" || mention.name.split("/").includes(".git"))
      skipped.set(mention.name, mention.note);
    else {
      const path = asRepoPath(mention.name);
      if (!rows.has(path)) rows.set(path, rowOfMention(path, mention));
    }
  }
  if (rows.size + skipped.size > 0 || text.trim() === "") return { rows: sortByPath([...rows.values()]), skipped };
  throw invalid(
    text.includes("\0") ? "this is not a patch in UTF-8" : "this is not a patch: it has no diff of any file",
  );
}
