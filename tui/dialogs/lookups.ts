// Searching the whole repository, for a text or for a word's uses.
import { placeLabel } from "../../shared/labels.ts";
import type { Result, SearchHit } from "../../shared/protocol/index.ts";
import { endsInWorkingTree } from "../../shared/sides.ts";
import type { Needs } from "../diff/view/context.ts";
import { span } from "../draw/text.ts";
import { type Choice, Picker } from "../widgets/picker.ts";
import { ask } from "../widgets/prompt.ts";
import type { DialogHost } from "../widgets/ui.ts";

type Host = DialogHost & Needs<"client" | "review" | "viewer" | "flash" | "keymap">;

const WORD = /[\p{L}_$][\p{L}\p{N}_$]+/gu;

/** A hit's line counts in the working tree, so a scope that ends elsewhere cannot show it. */
async function goToHit({ review, viewer, flash, keymap }: Host, hit: SearchHit): Promise<void> {
  viewer.rememberPlace();
  if (!endsInWorkingTree(review.scope)) await viewer.setScope({ kind: "worktree" });
  await viewer.goTo(hit);
  flash(`${keymap.press("go-back")} goes back to where you were.`);
}

function showHits(host: Host, title: string, { hits, more }: Result<"search/text">): void {
  const choiceOf = (hit: SearchHit): Choice => ({
    text: placeLabel(hit),
    isPath: true,
    also: hit.text,
    after: [span(hit.text, "muted")],
    aside: hit.definition ? [span("definition", "accent")] : [],
    pick: () => goToHit(host, hit),
  });
  host.open(
    new Picker(host, {
      title,
      placeholder: "Type to narrow the list",
      empty: "No file in the working tree has it.",
      note: more ? `These are the first ${hits.length}; there are more.` : undefined,
      verb: "go to it",
      choices: hits.map(choiceOf),
    }),
  );
}

export function searchRepository(host: Host): void {
  ask(host, {
    label: "Search all files",
    placeholder: "text; a capital makes case matter",
    action: "search",
    answer: async (text) =>
      text && showHits(host, `“${text}” in all files`, await host.client.request("search/text", { text })),
  });
}

/** The cursor is on a whole line, so the person picks the word. Longer words are likelier to be names, and come first. */
export function listUses(host: Host, line: string, near: string): unknown {
  const find = async (word: string): Promise<void> =>
    showHits(host, `Uses of ${word}`, await host.client.request("search/uses", { word, near }));
  const words = [...new Set(line.match(WORD))].sort((one, other) => other.length - one.length);
  if (words.length === 1) return find(words[0] ?? "");
  const choiceOf = (word: string): Choice => ({ text: word, pick: () => find(word) });
  return host.open(
    new Picker(host, {
      title: "Uses of which word?",
      placeholder: "One of this line's, or type another",
      empty: "This line has no words. Type one.",
      verb: "list its uses",
      choices: words.map(choiceOf),
      typed: (word) => (words.includes(word) ? [] : [choiceOf(word)]),
    }),
  );
}
