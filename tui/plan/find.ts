// Finding a place in a long plan: by its words, or by its headings.
import { outlineOf } from "../../shared/plan/outline.ts";
import { searchPattern } from "../../shared/text/search.ts";
import { spaces, span } from "../draw/text.ts";
import { Picker } from "../widgets/picker.ts";
import { ask } from "../widgets/prompt.ts";
import type { DialogHost, Ui } from "../widgets/ui.ts";
import type { Pager } from "./pager.ts";

type Host = DialogHost & Pick<Ui, "flash">;

/** Goes to the next row on which a match starts, and round at the end. A match may run on into the row after. */
export function toMatch(host: Host, pager: Pager, step: 1 | -1, from = (pager.cursor ?? pager.top) + step): void {
  const pattern = searchPattern(pager.query);
  const texts = Array.from(pager.rows, ({ row }) =>
    row
      .map(({ text }) => text)
      .join("")
      .trim(),
  );
  const found = texts.flatMap((text, index) => {
    const at = `${text} ${texts[index + 1] ?? ""}`.search(pattern);
    return at >= 0 && at < text.length ? [index] : [];
  });
  const next =
    step > 0 ? (found.find((at) => at >= from) ?? found[0]) : (found.findLast((at) => at <= from) ?? found.at(-1));
  if (next !== undefined) pager.jumpTo(next);
  if (next !== undefined) host.flash(`Match ${found.indexOf(next) + 1} of ${found.length} for “${pager.query}”.`);
  else host.flash(`No match for “${pager.query}” in this plan.`, "warning");
}

export function askForSearch(host: Host, pager: Pager): void {
  const answer = (query: string): void => {
    pager.query = query;
    if (query) toMatch(host, pager, 1, pager.cursor ?? pager.top);
  };
  ask(host, { label: "/", placeholder: "Search the plan", action: "search", answer });
}

export function showOutline(host: Host, pager: Pager, markdown: string): void {
  const choices = outlineOf(markdown).map(({ text, level, line }) => ({
    text,
    before: [spaces(2 * (level - 1))],
    aside: [span(`line ${line}`, "faint")],
    pick: () => pager.jumpToLine(line),
  }));
  const empty = "This plan has no headings.";
  host.open(new Picker(host, { title: "Outline", placeholder: "Type to narrow the list", verb: "go", empty, choices }));
}
