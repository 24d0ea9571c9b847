// Words for changes that a diff's lines do not show. Pure.
import type { FileDiff } from "../../../shared/protocol/index.ts";
import { plural } from "../../../shared/text/lines.ts";

const BOM = "\ufeff";
const UNSEEN_CHARACTERS = /[\p{Default_Ignorable_Code_Point}\r]/gu;

/** A changed line as the patch has it. */
interface Stored {
  text: string;
  bom: boolean;
  ending: "LF" | "CRLF" | undefined;
}

function storedLine(line: string, isFirst: boolean, isEnded: boolean): Stored {
  const bom = isFirst && line.startsWith(BOM);
  const ending = isEnded ? (line.endsWith("\r") ? "CRLF" : "LF") : undefined;
  return { text: line.slice(Number(bom), ending === "CRLF" ? -1 : undefined), bom, ending };
}

const asItLooks = (text: string): string =>
  text.replace(UNSEEN_CHARACTERS, "").replace(/\s+/g, " ").trimEnd().normalize();

function whatDiffers(before: string, after: string): string | undefined {
  if (before === after) return undefined;
  if (before.trimEnd() === after.trimEnd())
    return `trailing spaces ${after.length > before.length ? "added" : after.length < before.length ? "removed" : "changed"}`;
  if (asItLooks(before) !== asItLooks(after)) return undefined;
  const [was, is] = [before, after].map((text) => text.trimEnd().replace(/[ \t]+/g, " "));
  if (was !== is) return "invisible characters changed";
  return before.includes("\t") === after.includes("\t")
    ? undefined
    : after.includes("\t")
      ? "spaces → tabs"
      : "tabs → spaces";
}

/** Lines are paired in order where both sides have as many, and otherwise by how they look. */
function pairsOf(removed: Stored[], added: Stored[]): [Stored, Stored][] {
  const twins = removed.length === added.length ? undefined : Map.groupBy(removed, ({ text }) => text.trimEnd());
  return added.flatMap((line, at): [Stored, Stored][] => {
    const before = twins ? twins.get(line.text.trimEnd())?.pop() : removed[at];
    return before ? [[before, line]] : [];
  });
}

function describeHunk(hunk: string): string {
  const [header = "", ...lines] = hunk.split("\n");
  const atTop = { "-": /^@@ -1\b/.test(header), "+": /^@@ \S+ \+1\b/.test(header) };
  const counts = new Map<string, number>();
  const once = new Set<string>();
  let change: Record<"-" | "+", Stored[]> = { "-": [], "+": [] };
  for (const [at, line] of [...lines, " "].entries()) {
    const sign = line[0];
    if (sign === "-" || sign === "+") {
      change[sign].push(storedLine(line.slice(1), atTop[sign], !lines[at + 1]?.startsWith("\\")));
      atTop[sign] = false;
    }
    if (sign !== " ") continue;
    const [first, firstNow] = [change["-"][0], change["+"][0]];
    if (first && firstNow && first.bom !== firstNow.bom) once.add(`byte order mark ${first.bom ? "removed" : "added"}`);
    for (const [before, after] of pairsOf(change["-"], change["+"])) {
      const bothEnd = before.ending && after.ending;
      if (!bothEnd && before.ending !== after.ending) once.add(`final newline ${after.ending ? "added" : "removed"}`);
      const endings = bothEnd && before.ending !== after.ending && `line endings ${before.ending} → ${after.ending}`;
      for (const words of [endings, whatDiffers(before.text, after.text)])
        if (words) counts.set(words, (counts.get(words) ?? 0) + 1);
    }
    if (first || firstNow) change = { "-": [], "+": [] };
    atTop["-"] = atTop["+"] = false;
  }
  return [...once, ...[...counts].map(([words, count]) => `${words} on ${plural(count, "line")}`)].join("; ");
}

/** `hunks` is a file's patch from its first `@@` on. */
export function unseenChanges(hunks: string): FileDiff["unseen"] {
  const described = hunks.split(/\n(?=@@ )/).map((hunk, at) => ({ block: at + 1, text: describeHunk(hunk) }));
  const found = described.filter(({ text }) => text !== "");
  return found.length > 0 ? found : undefined;
}
