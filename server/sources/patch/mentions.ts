// Files that a patch names in a line of prose, and gives no diff of.
import { unquoted } from "../../files/names.ts";
import { placeAmong, type Roots, rootsOf } from "./names.ts";
import { type Section, splitAt } from "./sections.ts";

export interface Mention {
  name: string;
  /** `unknown` where the patch does not say which side has the file. */
  status: "added" | "deleted" | "modified" | "conflicted" | "unknown";
  note: string;
}

export const NO_CONTENT = "the patch does not hold its content";

const SUBMODULE = /^Submodule (.+?) (([0-9a-f]{4,})\.{2,3}([0-9a-f]{4,})\b.*?|contains \w+ content):?$/;
const ONLY_IN = /^Only in (.+?): (.+)$/;
const DIFFER = /^(?:Files|Symbolic links) (.+ and .+) differ$/;
const OTHER_TYPE = /^File (.+) is an? (.+) while file (.+) is an? (.+)$/;

/** Newer versions of GNU diff quote odd names as a shell would. */
const bare = (name: string): string => unquoted(name.replace(/^'(.*)'$/, "$1"));

function pairIn(line: string): [string, string] | undefined {
  const [differing, retyped] = [DIFFER.exec(line)?.[1], OTHER_TYPE.exec(line)];
  const [one, other] = differing ? splitAt(" and ", differing) : [retyped?.[1], retyped?.[3]];
  return one && other ? [bare(one), bare(other)] : undefined;
}

/** Nothing unless the patch is from `diff -r`, and has two names of one file. */
export function rootsOfFolders(sections: Section[], prose: string[]): Roots | undefined {
  const recursive = prose.some(
    (line) => /^diff (.* )?(-[a-zA-Z]*r|--recursive)/.test(line) || ONLY_IN.test(line) || pairIn(line),
  );
  const plain = sections.every(({ names, announced }) => names === undefined && announced === undefined);
  if (!plain || !(recursive || sections.some(({ binary }) => binary))) return undefined;
  const pairs = [...sections.map(({ fields }) => [fields.get("---"), fields.get("+++")]), ...prose.map(pairIn)];
  return pairs.map((pair) => rootsOf(pair?.[0] ?? "", pair?.[1] ?? "")).find(Boolean);
}

export function mentionByGit(line: string): Mention | undefined {
  const unmerged = /^\* Unmerged path (.+)$/.exec(line)?.[1];
  if (unmerged) return { name: unmerged, status: "conflicted", note: "merge conflict" };
  const [, name, what, from = "1", to = "1"] = SUBMODULE.exec(line) ?? [];
  if (!name) return undefined;
  const status = /^0+$/.test(from) ? "added" : /^0+$/.test(to) ? "deleted" : "modified";
  return { name, status, note: `submodule ${what}` };
}

export function mentionByDiff(line: string, roots: Roots | undefined): Mention | undefined {
  const [, folder, entry] = ONLY_IN.exec(line) ?? [];
  if (folder && entry) {
    const name = `${bare(folder).replace(/\/$/, "")}/${bare(entry)}`;
    const place = placeAmong(roots, name);
    if (!place) return { name, status: "unknown", note: `it is only in ${folder}, and ${NO_CONTENT}` };
    return { name: place.path, status: place.side === 0 ? "deleted" : "added", note: NO_CONTENT };
  }
  const [, name] = pairIn(line) ?? [];
  const [, , was, , is] = OTHER_TYPE.exec(line) ?? [];
  if (!name) return undefined;
  return {
    name: placeAmong(roots, name)?.path ?? name,
    status: "modified",
    note: was ? `${was} became a ${is}` : NO_CONTENT,
  };
}
