import { type EditorView, type OptimizedBuffer, RGBA } from "@opentui/core";
import type { Cells, Hex } from "../draw/painter.ts";

const MOST_PARSED_COLORS = 1024;
const parsed = new Map<string, RGBA>();

export function rgbaOf(color: Hex, layer: "fg" | "bg"): RGBA {
  if (color === undefined) return layer === "fg" ? RGBA.defaultForeground() : RGBA.defaultBackground();
  if (parsed.size > MOST_PARSED_COLORS) parsed.clear();
  return parsed.getOrInsertComputed(color, RGBA.fromHex);
}

/** OpenTUI's buffer, as the painter draws on it. */
export class BufferCells implements Cells {
  constructor(private readonly buffer: OptimizedBuffer) {}

  fill(x: number, y: number, width: number, height: number, bg: Hex): void {
    this.buffer.fillRect(x, y, width, height, rgbaOf(bg, "bg"));
  }

  write(text: string, x: number, y: number, fg: Hex, bg: Hex, attributes: number): void {
    this.buffer.drawText(text, x, y, rgbaOf(fg, "fg"), rgbaOf(bg, "bg"), attributes);
  }

  editor(view: EditorView, x: number, y: number): void {
    this.buffer.drawEditorView(view, x, y);
  }
}
