// Cuts a patch into one section for each change to a file, whichever tool wrote it.
import { Failure } from "../../../shared/errors.ts";
import { unquoted } from "../../files/names.ts";

export const HUNK_HEADER = /^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@/;
const FIELD = /^(---|\+\+\+|index|(?:rename|copy) (?:from|to)|(?:old|new|new file|deleted file) mode) (.*)$/s;
const LAST_LINE = 5_000_000;
/** `diff -N` dates an absent file to the epoch, in the local time zone. Subversion says it in words. */
const ABSENT = /\t(1970-01-01 |1969-12-31 |\w+ (Jan +1|Dec 31) .* 19(70|69)|\((nonexistent|revision 0)\))/;
/** How a mail, `git log` and Mercurial begin each commit. */
const COMMIT = /^(From [0-9a-f]{40}|commit [0-9a-f]{7}|Commit ID: |# HG changeset patch)/;
/** How Subversion and Mercurial announce a file. Nothing more may follow, as for a binary one. */
const ANNOUNCEMENT = /^(?:Index:|diff(?: -r [0-9a-f]{12,40})+) (.+)$/;

const REFUSED: [start: RegExp, next: RegExp, cause: string, fix?: string][] = [
  [/^diff --(cc|combined) /, /^/, "the patch is a combined diff of a merge", "compare with one parent instead"],
  [/^\*{15}/, /^\*\*\* \d/, "the patch is a context diff"],
  [/^\d+(,\d+)?[acd]\d+(,\d+)?$/, /^[<>]/, "the patch is in diff's default format"],
  [
    /^Content-Transfer-Encoding: (quoted-printable|base64)/i,
    /^/,
    "the patch is an encoded mail",
    "decode it with git mailinfo",
  ],
];

export interface Section {
  /** What follows `diff --git`. */
  names?: string;
  /** The path by which Subversion or Mercurial announced it. */
  announced?: string;
  fields: Map<string, string>;
  /** Those of `---` and `+++` that are dated as an absent file's. */
  undated: Set<string>;
  binary: boolean;
  hunks: string[];
  /** The last old and new line that the hunks have covered. */
  reached: [number, number];
  /** Counts the commits of a series. */
  commit: number;
}

export const invalid = (cause: string, fix = "make it again with git diff or diff -u"): Failure =>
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
  if (!lines.slice(start + 1, at).some((line) => /^[-+]/.test(line))) throw damaged(start);
  // More changed lines than the header counts would go unreviewed. A mail's signature and the next file are not such.
  if (/^(\+|-(?!--|- ?\r?$))/.test(lines[at] ?? "")) throw damaged(at);
  return at;
}

/** After `---` and `+++`, a name that really ends in a space is followed by a tab. A mode never ends in one. */
function fieldValue(field: string, written: string): string {
  const [value = "", afterTab] = written.split("\t");
  return afterTab !== undefined || /^(rename|copy)/.test(field) ? value : value.trimEnd();
}

/** Names may hold " and " too. The two have the same end, unless one is /dev/null. */
export function splitAt(separator: string, names: string): [string, string] {
  const parts = names.split(separator);
  const splits = parts
    .slice(1)
    .map((_, at): [string, string] => [
      unquoted(parts.slice(0, at + 1).join(separator)),
      unquoted(parts.slice(at + 1).join(separator)),
    ]);
  const lastPart = (name: string): string => name.slice(name.lastIndexOf("/") + 1);
  return splits.find(([one, other]) => lastPart(one) === lastPart(other)) ?? splits[0] ?? [names, names];
}

/** Also returns the lines that are in no hunk, among which tools mention files that they give no diff of. */
export function sectionsOf(text: string): { sections: Section[]; prose: string[] } {
  const lines = text.split("\n");
  if (lines.at(-1) === "") lines.pop();
  const sections: Section[] = [];
  const prose: string[] = [];
  const byGit = /^diff --git /m.test(text);
  let commit = 0;
  /** The section whose header is being read. */
  let open: Section | undefined;
  const begin = (start: Partial<Section> = {}): Section => {
    const empty = { fields: new Map(), undated: new Set<string>(), binary: false, hunks: [] };
    const section: Section = { ...empty, reached: [0, 0], commit, ...start };
    sections.push(section);
    return section;
  };
  for (let at = 0; at < lines.length; ) {
    const [line, next] = [(lines[at] ?? "").replace(/\r$/, ""), lines[at + 1] ?? ""];
    const last = sections.at(-1);
    if (line.startsWith("@@ -") && last) {
      at = takeHunk(lines, at, last);
      open = undefined;
      continue;
    }
    const refused = REFUSED.find(([start, following]) => start.test(line) && following.test(next));
    if (refused) throw invalid(refused[2], refused[3]);
    if (COMMIT.test(line)) commit++;
    const announced = byGit ? undefined : ANNOUNCEMENT.exec(line)?.[1];
    if (line.startsWith("diff --git ")) open = begin({ names: line.slice("diff --git ".length) });
    else if (announced) open = begin({ announced });
    else if (line.startsWith("--- ") && next.startsWith("+++ ") && (!open || open.fields.has("---"))) open = begin();
    const binaryNames = /^Binary files (.+ and .+) differ$/.exec(line)?.[1];
    if (binaryNames) {
      open ??= begin();
      const [before, after] = splitAt(" and ", binaryNames);
      open.fields.set("---", before).set("+++", after);
    }
    const [, field, value = ""] = FIELD.exec(line) ?? [];
    if (open && field) open.fields.set(field, unquoted(fieldValue(field, value)));
    if (open && field && ABSENT.test(value)) open.undated.add(field);
    if (open && /^(Binary files? |GIT binary patch$|Cannot display: file marked as a binary)/.test(line))
      open.binary = true;
    if (!open || open.names) prose.push(line);
    if (open?.binary || line === "") open = undefined;
    at++;
  }
  return { sections, prose };
}
