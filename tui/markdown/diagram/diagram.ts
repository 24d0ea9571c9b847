import { type Row, rowWidth, type Style, spaces, span, textWidth, wrap } from "../../draw/text.ts";
import type { Code } from "../code.ts";
import { withChips } from "../inline.ts";
import { onLine, type SourceRow } from "../rows.ts";
import type { Ink } from "./canvas.ts";
import { drawGraph } from "./draw-graph.ts";
import { readGraph } from "./read-graph.ts";

const MOST_LINES = 150;
const MOST_CHARACTERS = 8000;
const LIBRARY_KINDS = /^\s*(sequenceDiagram|classDiagram|erDiagram)\s*$/m;
const KEYWORDS = /^(participant|actor|as|note|over|left|right|of|end|class|else|and|activate|deactivate|autonumber)$/i;
const WORDS = /[\p{L}\p{N}]{2,}/gu;
const INKS: Record<Ink, Style> = {
  text: {},
  label: { fg: "warning" },
  line: { fg: "faint" },
  border: { fg: "accent" },
  arrow: { fg: "muted" },
};

let library: typeof import("beautiful-mermaid") | undefined;

/** Loads what a text's diagrams need, which is large. Without it they are shown as source. */
export async function prepareDiagrams(markdown: string): Promise<void> {
  if (LIBRARY_KINDS.test(markdown)) library ??= await import("beautiful-mermaid");
}

interface Drawn {
  rows: Row[];
  /** Indexes of the source lines with words that the picture lacks. */
  undrawn: number[];
}

function drawAsGraph(lines: string[], width: number): Drawn | undefined {
  const graph = readGraph(lines);
  const picture = graph && drawGraph(graph, width);
  if (!picture) return undefined;
  const rows = picture.map((cells) => {
    const runs: { text: string; ink: Ink }[] = [];
    for (const cell of cells) {
      const last = runs.at(-1);
      if (last?.ink === cell.ink) last.text += cell.text;
      else runs.push({ ...cell });
    }
    return runs.map(({ text, ink }) => span(text, INKS[ink]));
  });
  return { rows, undrawn: graph.undrawn };
}

function drawWithLibrary(lines: string[], width: number): Drawn | undefined {
  const source = lines.join("\n");
  // It gives every character one cell, and takes a text with another first line for a flowchart.
  const header = lines.find((line) => line.trim()) ?? "";
  if (!library || !LIBRARY_KINDS.test(header) || textWidth(lines.join("")) !== lines.join("").length) return undefined;
  let picture: string;
  try {
    picture = library.renderMermaidASCII(source, { colorMode: "none" });
  } catch {
    return undefined;
  }
  const drawn = picture
    .trimEnd()
    .split("\n")
    .map((line) => line.trimEnd());
  if (!picture.trim() || drawn.some((line) => textWidth(line) > width)) return undefined;
  const shown = new Set([header.trim(), ...(picture.match(WORDS) ?? [])]);
  for (const [, alias = ""] of source.matchAll(/^\s*(?:participant|actor)\s+(\w{1,24})\s+as\s/gm)) shown.add(alias);
  const isShown = (word: string): boolean => shown.has(word) || KEYWORDS.test(word);
  return {
    rows: drawn.map((line) =>
      line.split(/([\u2500-\u25ff]+)/).map((text, index) => span(text, INKS[index % 2 ? "line" : "text"])),
    ),
    undrawn: lines.flatMap((line, index) => ((line.match(WORDS) ?? []).every(isShown) ? [] : [index])),
  };
}

/** A Mermaid diagram as text, followed by the lines that it does not show. Nothing if it cannot be drawn at this width. */
export function diagramRows({ lines, firstLine }: Code, width: number): SourceRow[] | undefined {
  const source = lines.map((line) => line.replaceAll("\t", " "));
  if (source.length > MOST_LINES || source.join("").length > MOST_CHARACTERS) return undefined;
  const drawn = drawAsGraph(source, width) ?? drawWithLibrary(source, width);
  if (!drawn) return undefined;
  const margin = spaces((width - Math.max(...drawn.rows.map(rowWidth))) >> 1);
  return [
    ...drawn.rows.map((row) => ({ row: [margin, ...row], line: firstLine, endLine: firstLine + lines.length - 1 })),
    ...drawn.undrawn.flatMap((index) =>
      onLine(firstLine + index, wrap(withChips([span(source[index]?.trim() ?? "", "faint")]), width)),
    ),
  ];
}
