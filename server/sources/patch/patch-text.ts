// Cuts a patch, as people save and mail them, into one row for each file.
import { stripVTControlCharacters } from "node:util";
import { Failure } from "../../../shared/errors.ts";
import { MODES } from "../../files/modes.ts";
import { sortByPath, unquoted } from "../../files/names.ts";
import { versioned } from "../../files/texts.ts";
import { blocksOf, parseHunks, withoutBom } from "../common/blocks.ts";
import { countsOf } from "../common/file-diff.ts";
import type { Row } from "../common/rows.ts";
import { rowOf } from "../common/rows.ts";

const HUNK_HEADER = /^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@/;
const FIELD = /^(---|\+\+\+|(?:rename|copy) (?:from|to)|(?:old|new|new file|deleted file) mode) (.*)$/s;
const LAST_LINE = 5_000_000;

interface Section {
  /** What follows `diff --git`. */
  names?: string;
  fields: Map<string, string>;
  binary: boolean;
  hunks: string[];
  /** The last old and new line that the hunks have covered. */
  reached: [number, number];
}

const invalid = (cause: string, fix = "make it again with git diff or diff -u"): Failure =>
  new Failure("invalid", `${cause}; ${fix}`);

/** Copies the hunk that starts at a line, and returns the line after it. */
function takeHunk(lines: string[], start: number, section: Section): number {
  const damaged = (at: number): Failure => invalid(`the patch is damaged or cut short at line ${at + 1}`);
  const header = HUNK_HEADER.exec(lines[start] ?? "");
  if (!header) throw damaged(start);
  let [oldLeft, newLeft] = [Number(header[2] ?? 1), Number(header[4] ?? 1)];
  for (const [side, first, count] of [
    [0, Number(header[1]), oldLeft],
    [1, Number(header[3]), newLeft],
  ] as const) {
    if (count === 0) continue;
    if (first <= section.reached[side] || first + count > LAST_LINE) throw damaged(start);
    section.reached[side] = first + count - 1;
  }
  if (oldLeft + newLeft === 0) throw damaged(start);
  section.hunks.push(lines[start] ?? "");
  let at = start + 1;
  for (; oldLeft > 0 || newLeft > 0 || lines[at]?.startsWith("\\"); at++) {
    // Mailers and editors strip the space from an empty line of context.
    const line = lines[at] === "" || lines[at] === "\r" ? ` ${lines[at]}` : lines[at];
    if (line === undefined || !/^[-+ \\]/.test(line)) throw damaged(at);
    if (line[0] === "-" || line[0] === " ") oldLeft--;
    if (line[0] === "+" || line[0] === " ") newLeft--;
    if (oldLeft < 0 || newLeft < 0) throw damaged(at);
    section.hunks.push(line);
  }
  // More changed lines than the header counts would go unreviewed. A mail's signature and the next file are not such.
  if (/^(\+|-(?!--|- ?\r?$))/.test(lines[at] ?? "")) throw damaged(at);
  return at;
}

/** After `---` and `+++`, a name that really ends in a space is followed by a tab. A mode never ends in one. */
function fieldValue(field: string, written: string): string {
  const [value = "", afterTab] = written.split("\t");
  return afterTab !== undefined || /^(rename|copy)/.test(field) ? value : value.trimEnd();
}

function sectionsOf(text: string): Section[] {
  const lines = text.split("\n");
  if (lines.at(-1) === "") lines.pop();
  const sections: Section[] = [];
  /** The section whose header is being read. */
  let open: Section | undefined;
  const begin = (names?: string): Section => {
    const section: Section = { names, fields: new Map(), binary: false, hunks: [], reached: [0, 0] };
    sections.push(section);
    return section;
  };
  for (let at = 0; at < lines.length; ) {
    const line = (lines[at] ?? "").replace(/\r$/, "");
    const last = sections.at(-1);
    if (line.startsWith("@@ -") && last) {
      at = takeHunk(lines, at, last);
      open = undefined;
      continue;
    }
    if (/^diff --(cc|combined) /.test(line))
      throw invalid("the patch is a combined diff of a merge", "compare with one parent instead");
    if (line.startsWith("diff --git ")) open = begin(line.slice("diff --git ".length));
    else if (line.startsWith("--- ") && lines[at + 1]?.startsWith("+++ ")) open ??= begin();
    const binaryNames = /^Binary files (.+) and (.+) differ$/.exec(line);
    if (binaryNames && !open)
      open = Object.assign(begin(), {
        fields: new Map([
          ["---", binaryNames[1] ?? ""],
          ["+++", binaryNames[2] ?? ""],
        ]),
      });
    const [, field, value = ""] = FIELD.exec(line) ?? [];
    if (open && field) open.fields.set(field, unquoted(fieldValue(field, value)));
    if (open && (binaryNames || line === "GIT binary patch")) open.binary = true;
    if (open?.binary || line === "") open = undefined;
    at++;
  }
  return sections;
}

const afterPrefix = (name: string): string => name.slice(name.indexOf("/") + 1);

/** Both names of a `diff --git` line are equally long, unless the file was renamed or copied. */
function halves(names: string): [string, string] | undefined {
  const middle = Math.floor(names.length / 2);
  if (names[middle] !== " ") return names.endsWith(" ") ? halves(names.trimEnd()) : undefined;
  return [unquoted(names.slice(0, middle)), unquoted(names.slice(middle + 1))];
}

function nameOf({ names, fields }: Section): string {
  const moved = fields.get("rename to") ?? fields.get("copy to");
  if (moved) return moved;
  const both = names ? halves(names) : undefined;
  const [before = "", after = ""] =
    both && afterPrefix(both[0]) === afterPrefix(both[1]) ? both : [fields.get("---"), fields.get("+++")];
  if (before === "/dev/null" || after === "/dev/null")
    return (after === "/dev/null" ? before : after).replace(/^[ab]\//, "");
  const prefixed =
    before !== after && (afterPrefix(before) === afterPrefix(after) || /^a\/.*\0b\//s.test(`${before}\0${after}`));
  return prefixed ? afterPrefix(after) : after;
}

/** A patch's names are only labels, and are never opened; they still have to be paths of the protocol. */
function asRepoPath(name: string): string {
  const parts = name.split("/").filter((part) => !["", ".", ".."].includes(part));
  if (parts.length === 0 || parts.includes(".git") || name.includes("\0") || name.length > 4096) {
    throw invalid(`the patch names a file that cannot be in a worktree: ${JSON.stringify(name.slice(0, 200))}`);
  }
  return parts.join("/");
}

function rowOfSection(section: Section): Row {
  const { fields, binary } = section;
  const path = asRepoPath(nameOf(section));
  const hunks = section.hunks.map((line) => `${line}\n`).join("");
  if (!hunks && !binary && (fields.has("+++") || fields.size === 0))
    throw invalid(`the patch is cut short at ${JSON.stringify(path)}`);
  const oid = versioned(`${section.names}\0${[...fields]}\0${hunks}`).version;
  const side = (name: string, absence: string, ...modes: string[]): Row["old"] =>
    fields.get(name) === "/dev/null" || fields.has(absence)
      ? undefined
      : { oid, mode: modes.map((mode) => fields.get(mode)).find(Boolean) ?? MODES.file };
  const old = side("---", "new file mode", "old mode", "deleted file mode");
  const now = side("+++", "deleted file mode", "new mode", "new file mode");
  if ((!old && (!now || section.reached[0] > 0)) || (!now && section.reached[1] > 0)) {
    throw invalid(`the patch's header and lines disagree on whether ${JSON.stringify(path)} exists`);
  }
  const oldPath = fields.get("rename from");
  return rowOf({
    path,
    oldPath: oldPath && asRepoPath(oldPath),
    old,
    new: now,
    counts: { ...countsOf(blocksOf(parseHunks(hunks))), binary },
    hunks,
  });
}

export function rowsOfPatch(saved: string): Row[] {
  const coloured = /^\p{Cc}\[[\d;]*m(diff|---) /mu.test(saved);
  const text = withoutBom(coloured ? stripVTControlCharacters(saved) : saved);
  if (/\r(--- |@@ -)/.test(text) && !text.trimEnd().includes("\n")) {
    throw invalid("the patch's lines end in a carriage return alone", "save it with LF or CRLF line endings");
  }
  const rows = new Map<string, Row>();
  for (const row of sectionsOf(text).map(rowOfSection)) {
    const earlier = rows.get(row.path);
    if (earlier && (earlier.new || row.old)) {
      throw invalid(
        `the patch changes ${JSON.stringify(row.path)} more than once`,
        "review one commit's patch, or the whole range from git diff A B",
      );
    }
    rows.set(row.path, earlier ? replaced(earlier, row) : row);
  }
  if (rows.size > 0 || text.trim() === "") return sortByPath([...rows.values()]);
  throw invalid(
    text.includes("\0") ? "this is not a patch in UTF-8" : "this is not a patch: it has no diff of any file",
  );
}

/** git writes a change of type as a removal and an addition. */
function replaced(removal: Row, addition: Row): Row {
  const hunks = `${removal.hunks}${addition.hunks}`;
  const counts = {
    ...countsOf(blocksOf(parseHunks(hunks))),
    binary: Boolean(removal.counts?.binary || addition.counts?.binary),
  };
  return rowOf({ ...addition, old: removal.old, hunks, counts });
}
