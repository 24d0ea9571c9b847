import type { EditorView } from "@opentui/core";
import { cut, type Row, rowWidth, type Style, spaces, span, textWidth } from "./text.ts";
import { COARSE_TINTS, type Color, type ColorName, PALETTES, type Theme } from "./theme.ts";

export interface Rect {
  x: number;
  y: number;
  width: number;
  height: number;
}

export type Size = Pick<Rect, "width" | "height">;

/** A colour such as #1f242c. Nothing for the terminal's own. */
export type Hex = string | undefined;

/** What a painter draws on. */
export interface Cells {
  fill(x: number, y: number, width: number, height: number, bg: Hex): void;
  write(text: string, x: number, y: number, fg: Hex, bg: Hex, attributes: number): void;
  editor?(view: EditorView, x: number, y: number): void;
}

/** OpenTUI's bits. The first frame is painted before that is loaded. */
const TextAttributes = { BOLD: 1, ITALIC: 4, UNDERLINE: 8, INVERSE: 32, STRIKETHROUGH: 128 };

/** Under NO_COLOR, the text attribute that replaces each background colour. */
const PLAIN_BACKGROUNDS: Partial<Record<Color, number>> = {
  cursor: TextAttributes.INVERSE,
  addedCursor: TextAttributes.INVERSE,
  removedCursor: TextAttributes.INVERSE,
  selection: TextAttributes.INVERSE,
  match: TextAttributes.UNDERLINE | TextAttributes.BOLD,
  addedWord: TextAttributes.UNDERLINE,
  removedWord: TextAttributes.UNDERLINE,
};

/** Draws one frame. Coordinates are the screen's, from 0; what is drawn later covers what was drawn before. */
export class Painter {
  /** Where the terminal's own cursor goes, if a text field was drawn last. */
  caret: { x: number; y: number } | undefined;
  readonly targets: { area: Rect; click: () => unknown }[] = [];

  constructor(
    private readonly cells: Cells,
    readonly theme: Theme,
    private readonly hasTrueColor: boolean,
  ) {}

  hex(color: Color): Hex {
    const { theme } = this;
    if (theme === "plain") return undefined;
    const name = color as ColorName;
    return (!this.hasTrueColor && COARSE_TINTS[theme][name]) || (PALETTES[theme][name] ?? color);
  }

  fill({ x, y, width, height }: Rect, bg: Color): void {
    this.cells.fill(x, y, width, height, this.hex(bg));
  }

  /** Draws a row over `width` columns of `bg`, cut with a mark if it is longer. */
  row(x: number, y: number, width: number, row: Row, bg: Color = "background"): void {
    if (width < 1) return;
    const used = rowWidth(row);
    const shown = used > width ? cut(row, width) : row;
    // The padding's colour is the fill, which spares a call into OpenTUI for each blank span.
    const fill = used === width ? (row.at(-1)?.bg ?? bg) : bg;
    this.cells.fill(x, y, width, 1, this.hex(fill));
    let column = x;
    for (const part of this.theme === "plain" && used < width ? [...row, spaces(width - used)] : shown) {
      const behind = part.bg ?? bg;
      const attributes = this.attributes(part, behind);
      if (part.text && (part.text.trim() || behind !== fill || attributes)) {
        this.cells.write(part.text, column, y, this.hex(part.fg ?? "text"), this.hex(behind), attributes);
      }
      column += textWidth(part.text);
    }
  }

  /** Fills an area, and draws as many rows as it has room for. */
  rows(area: Rect, rows: Row[], bg: Color = "background"): void {
    this.fill(area, bg);
    for (const [index, row] of rows.slice(0, Math.max(0, area.height)).entries()) {
      this.row(area.x, area.y + index, area.width, row, bg);
    }
  }

  /** A filled box with a rounded border. Returns the area inside it, with a column of padding on each side. */
  box(area: Rect, { title = [], footer = [], border = "border", bg = "panel" }: BoxStyle = {}): Rect {
    const { x, y, width, height } = area;
    const side = [span("│", border), spaces(width - 2), span("│", border)];
    this.row(x, y, width, borderRow("╭╮", title, [], width, border), bg);
    for (let line = 1; line < height - 1; line++) this.row(x, y + line, width, side, bg);
    this.row(x, y + height - 1, width, borderRow("╰╯", [], footer, width, border), bg);
    return { x: x + 2, y: y + 1, width: Math.max(0, width - 4), height: Math.max(0, height - 2) };
  }

  editor(view: EditorView, x: number, y: number): void {
    this.cells.editor?.(view, x, y);
  }

  /** Makes an area of this frame answer a click. */
  onClick(area: Rect, click: () => unknown): void {
    this.targets.push({ area, click });
  }

  private attributes(style: Style, bg: Color): number {
    return (
      (style.bold ? TextAttributes.BOLD : 0) |
      (style.italic ? TextAttributes.ITALIC : 0) |
      (style.underline ? TextAttributes.UNDERLINE : 0) |
      (style.strike ? TextAttributes.STRIKETHROUGH : 0) |
      (this.theme === "plain" ? (PLAIN_BACKGROUNDS[bg] ?? 0) : 0)
    );
  }
}

export interface BoxStyle {
  title?: Row;
  footer?: Row;
  border?: Color;
  bg?: Color;
}

/** `╭─ left ──── right ─╮`, exactly `width` wide. `corners` are its first and last characters. */
export function borderRow(corners: string, left: Row, right: Row, width: number, color: Color): Row {
  const label = (row: Row, room: number): Row =>
    row.length && room > 3 ? [spaces(1), ...cut(row, room - 2), spaces(1)] : [];
  const start = label(left, width - 4);
  const end = label(right, width - 4 - rowWidth(start));
  const rule = "─".repeat(Math.max(0, width - 4 - rowWidth(start) - rowWidth(end)));
  return [span(`${corners[0]}─`, color), ...start, span(rule, color), ...end, span(`─${corners[1]}`, color)];
}

export function contains(area: Rect, { x, y }: { x: number; y: number }): boolean {
  return x >= area.x && x < area.x + area.width && y >= area.y && y < area.y + area.height;
}

/** A rectangle of at most this size in the middle of `area`. */
export function centred(area: Rect, mostWidth: number, mostHeight: number): Rect {
  const [width, height] = [Math.min(area.width, mostWidth), Math.min(area.height, mostHeight)];
  return { x: area.x + ((area.width - width) >> 1), y: area.y + ((area.height - height) >> 1), width, height };
}
