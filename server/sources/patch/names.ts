// From the names that a patch gives to the paths that the review lists.
import { unquoted } from "../../files/names.ts";
import { invalid, type Section, splitAt } from "./sections.ts";

/** The two folders that `diff -r` compared, each with its slash. */
export type Roots = [old: string, new: string];

const afterPrefix = (name: string): string => name.slice(name.indexOf("/") + 1);

/** Both names of a `diff --git` line are equally long, unless the file was renamed or copied. */
function halves(names: string): [string, string] | undefined {
  const middle = Math.floor(names.length / 2);
  if (names[middle] !== " ") return names.endsWith(" ") ? halves(names.trimEnd()) : undefined;
  return [unquoted(names.slice(0, middle)), unquoted(names.slice(middle + 1))];
}

/** What is left of two names without the end that they share. Nothing if they share none. */
export function rootsOf(before: string, after: string): Roots | undefined {
  const [one, other] = [before.split("/"), after.split("/")];
  if (one.at(-1) !== other.at(-1) || one.length < 2 || other.length < 2 || before === after) return undefined;
  while (one.length > 1 && other.length > 1 && one.at(-1) === other.at(-1))
    for (const parts of [one, other]) parts.pop();
  return [`${one.join("/")}/`, `${other.join("/")}/`];
}

/** Which of the two folders holds a file, and its path there. One folder may lie inside the other. */
export function placeAmong(roots: Roots | undefined, name: string): { side: number; path: string } | undefined {
  const root = roots?.filter((folder) => name.startsWith(folder)).sort((a, b) => b.length - a.length)[0];
  return roots && root ? { side: roots.indexOf(root), path: name.slice(root.length) } : undefined;
}

function sidesNamed({ names, fields, announced }: Section): [string, string] {
  const both = names ? halves(names) : undefined;
  if (both && afterPrefix(both[0]) === afterPrefix(both[1])) return both;
  const [before, after] = [fields.get("---"), fields.get("+++")];
  if (before !== undefined && after !== undefined) return [before, after];
  return announced ? [announced, announced] : splitAt(" ", names ?? "");
}

export function nameOf(section: Section, roots: Roots | undefined): string {
  const moved = section.fields.get("rename to") ?? section.fields.get("copy to");
  if (moved) return moved;
  const [before, after] = sidesNamed(section);
  if (before === "/dev/null" || after === "/dev/null")
    return (after === "/dev/null" ? before : after).replace(/^[ab]\//, "");
  if (roots && before.startsWith(roots[0]) && after.startsWith(roots[1])) return after.slice(roots[1].length);
  const prefixed =
    before !== after && (afterPrefix(before) === afterPrefix(after) || /^a\/.*\0b\//s.test(`${before}\0${after}`));
  return prefixed ? afterPrefix(after) : after;
}

/** A patch's names are only labels, and are never opened; they still have to be paths of the protocol. */
export function asRepoPath(name: string): string {
  const parts = name.split("/").filter((part) => !["", ".", ".."].includes(part));
  if (parts.length === 0 || parts.includes(".git") || name.includes("\0") || name.length > 4096) {
    throw invalid(`the patch names a file that cannot be in a worktree: ${JSON.stringify(name.slice(0, 200))}`);
  }
  return parts.join("/");
}
