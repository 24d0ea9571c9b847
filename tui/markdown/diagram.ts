import type { StyledTextRun } from "mermaid";
import { DiagramDrawer, type Drawing, type Pictures, whyNotDrawn } from "../../shared/markdown/diagrams.ts";
import type { Lines } from "../../shared/text/lines.ts";
import { clamp, pad, type Row, rowWidth, type Span, sliceRow, spaces, span, wrap } from "../draw/text.ts";
import type { Color } from "../draw/theme.ts";
import type { CodeBlock } from "./code.ts";
import { onLine, type SourceRow } from "./rows.ts";

const ROLE_COLORS: Record<string, Color> = { border: "accent", connector: "muted", axis: "muted" };
const SERIES_COLORS: Color[] = ["accent", "success", "warning", "agent", "danger", "type"];
/** Each announcement has the text laid out again, so diagrams that come quickly share one. */
const ANNOUNCE_EVERY_MS = 250;
const WORKER = process.env.LOOKOVER_DIAGRAM_WORKER ?? import.meta.resolve("../../shared/markdown/diagram-worker.ts");

const drawer = new DiagramDrawer(() => new Worker(WORKER, { ref: false }));

/** An author's fill is kept, under black or white. Their other colours might vanish in the terminal's theme. */
function spanOf({ text, role = "label", series, style = {} }: StyledTextRun): Span {
  const { bold, italic, background } = style;
  const fill = background ? Bun.color(background, "{rgba}") : null;
  if (fill?.a !== 1) {
    const fg = series === undefined ? ROLE_COLORS[role] : SERIES_COLORS[series % SERIES_COLORS.length];
    return span(text, { bold, italic, fg });
  }
  const isLight = 0.299 * fill.r + 0.587 * fill.g + 0.114 * fill.b > 128;
  return span(text, { bold, italic, fg: isLight ? "#000000" : "#ffffff", bg: Bun.color(fill, "hex") as Color });
}

/** Whether a line has words that the agent reads and the picture lacks: a comment, or a label that was replaced. */
function isUnseen(line: string, picture: string): boolean {
  if (/%%(?!\{)/.test(line)) return true;
  const labels = line.match(/(?<=\w\[)[^[\]]*/g)?.join(" ") ?? "";
  const words = labels.replace(/<[^<>]*>|\\n|[&#]\w+;/g, " ").match(/[a-z]{3,}/gi) ?? [];
  return words.some((word) => !picture.includes(word));
}

interface Diagram extends Lines {
  source: string;
  /** The room that it has, and the room that `drawing` was made for. */
  width: number;
  drawnFor?: number;
  drawing?: Drawing<Pictures["text"]>;
  /** How many columns do not fit, and how many of those are to the left. */
  excess: number;
  left: number;
}

/** The Mermaid diagrams of one text. Each is drawn in the background, and shows as its source until then. */
export class Diagrams {
  /** Changes when the text's rows must be made again. */
  version = 0;
  private readonly byLine = new Map<number, Diagram>();
  private readonly waiting = new Set<Diagram>();

  constructor(private readonly onDrawn: () => void) {}

  get isDrawing(): boolean {
    return this.waiting.size > 0;
  }

  /** Whether one on these lines is wider than its room. */
  canScroll(lines: Lines): boolean {
    return this.wideOn(lines).length > 0;
  }

  /** Moves the wide ones on these lines sideways, by a third of their room. */
  scroll(direction: 1 | -1, lines: Lines): void {
    for (const diagram of this.wideOn(lines)) diagram.left += direction * Math.ceil(diagram.width / 3);
    this.version++;
  }

  *rows(code: CodeBlock, width: number, sourceRows: Iterable<SourceRow>): Generator<SourceRow> {
    const diagram = this.request(code, width);
    const { line, endLine, drawing } = diagram;
    const onAll = (rows: Row[]): SourceRow[] => rows.map((row) => ({ row, line, endLine }));
    const faint = (at: number, text: string): SourceRow[] => onLine(at, wrap([span(text, "faint")], width));
    if (!drawing?.picture) {
      const why = drawing ? span(whyNotDrawn(drawing.reason), "warning") : span("Drawing…", "faint");
      yield* onLine(line - 1, wrap([why], width));
      return yield* sourceRows;
    }
    const { rows, notes, incomplete } = drawing.picture;
    if (/\s/.test(code.info)) yield* faint(line - 1, code.info);
    const picture = rows.map((runs) => runs.map(spanOf));
    yield* onAll(fitted(picture, diagram));
    for (const note of notes) yield* onAll(wrap([span(note, incomplete ? "warning" : "faint")], width));
    if (incomplete) {
      for (const row of sourceRows) if (row.line >= line) yield row;
      return;
    }
    const shown = rows.map((runs) => runs.map(({ text }) => text).join("")).join("\n");
    for (const [index, text] of code.lines.entries()) {
      if (isUnseen(text, shown)) yield* faint(line + index, text.trim().replaceAll("\t", " "));
    }
  }

  private wideOn({ line, endLine }: Lines): Diagram[] {
    return [...this.byLine.values()].filter((one) => one.excess > 0 && one.line <= endLine && one.endLine >= line);
  }

  private request({ lines, firstLine: line }: CodeBlock, width: number): Diagram {
    const endLine = line + Math.max(0, lines.length - 1);
    const diagram = this.byLine.get(line) ?? { source: lines.join("\n"), line, endLine, width, excess: 0, left: 0 };
    this.byLine.set(line, diagram);
    diagram.width = width;
    if (diagram.drawnFor !== width) {
      const wasIdle = !this.isDrawing;
      this.waiting.add(diagram);
      if (wasIdle) void this.drawWaiting();
    }
    return diagram;
  }

  private async drawWaiting(): Promise<void> {
    let announcing: Timer | undefined;
    const announce = (): void => {
      clearTimeout(announcing);
      announcing = undefined;
      this.version++;
      this.onDrawn();
    };
    for (const diagram of this.waiting) {
      const { source, width } = diagram;
      diagram.drawing = await drawer.draw({ format: "text", source, width });
      diagram.drawnFor = width;
      this.waiting.delete(diagram);
      announcing ??= setTimeout(announce, ANNOUNCE_EVERY_MS);
    }
    announce();
  }
}

/** A picture in the middle of its room or, if it is wider, the part that is scrolled to, with marks at the cut edges. */
function fitted(picture: Row[], diagram: Diagram): Row[] {
  const { width } = diagram;
  const columns = picture.reduce((most, row) => Math.max(most, rowWidth(row)), 0);
  const room = width - 2;
  diagram.excess = columns > width ? columns - room : 0;
  diagram.left = clamp(diagram.left, 0, diagram.excess);
  const { left, excess } = diagram;
  if (!excess) return picture.map((row) => [spaces((width - columns) >> 1), ...row]);
  const [before, after] = [span(left > 0 ? "‹" : " ", "warning"), span(left < excess ? "›" : " ", "warning")];
  return [
    ...picture.map((row) => [before, ...pad(sliceRow(row, left, room), room), after]),
    ...wrap([span(`Columns ${left + 1}–${left + room} of ${columns}`, "faint")], width),
  ];
}
