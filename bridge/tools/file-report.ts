import { Failure } from "../../shared/errors.ts";
import { blockHeader, changeLabel } from "../../shared/labels.ts";
import { describeBytes, LIMITS } from "../../shared/limits.ts";
import type { Block, FileDiff } from "../../shared/protocol/index.ts";
import { plural } from "../../shared/text/lines.ts";
import { visibleLine } from "../../shared/text/visible.ts";

/** Under the smallest cap that an agent puts on a tool's result, about 12 KB. */
const PAGE_BYTES = 10_000;

/** Cuts after a line where there is one, else between characters. The pages join to the whole text. */
function paginate(text: string): string[] {
  const [encoder, buffer] = [new TextEncoder(), new Uint8Array(PAGE_BYTES)];
  const pages: string[] = [];
  for (let rest = text; rest !== ""; ) {
    const fitting = rest.slice(0, encoder.encodeInto(rest.slice(0, PAGE_BYTES + 1), buffer).read);
    const page = fitting === rest ? rest : fitting.slice(0, fitting.lastIndexOf("\n") + 1) || fitting;
    pages.push(page);
    rest = rest.slice(page.length);
  }
  return pages;
}

function blockLine(block: Block): string {
  const count = (kind: string): number => block.lines.filter((line) => line.kind === kind).length;
  return visibleLine(`block ${block.index}: +${count("added")} -${count("removed")} ${blockHeader(block)}`);
}

/** One page of a file's summary, or of its patch if the diff holds one. */
export function fileReport(diff: FileDiff, page: number): string {
  const from = diff.oldPath === undefined ? "" : ` from ${diff.oldPath}`;
  const facts = [
    `${diff.status}${from}`,
    changeLabel(diff),
    plural(diff.blocks.length, "diff block"),
    diff.note,
    diff.sizes?.text,
  ];
  const heading = visibleLine(`${diff.path}: ${facts.filter(Boolean).join(", ")}`);
  if (diff.tooLarge)
    return `${heading}\nIts patch is over the limit of ${describeBytes(LIMITS.patchBytes)}. Pass includePatch to page through it all the same.`;
  return [heading, pageOf(diff.patch ?? diff.blocks.map(blockLine).join("\n"), page)].filter(Boolean).join("\n");
}

/** With a line that says how to get the next, where there are several. */
export function pageOf(text: string, page: number): string {
  const pages = paginate(text);
  if (page > Math.max(1, pages.length)) {
    throw new Failure(
      "invalid",
      `page ${page} is past the end; there ${pages.length > 1 ? `are ${pages.length}` : "is 1"}`,
    );
  }
  const more = page < pages.length ? `; pass page: ${page + 1} for the next` : "";
  return [pages.length > 1 && `Page ${page} of ${pages.length}${more}.`, pages[page - 1]].filter(Boolean).join("\n");
}
