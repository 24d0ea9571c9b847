import type { Painter, Rect } from "../draw/painter.ts";
import { span, textWidth } from "../draw/text.ts";
import type { Overlay } from "../terminal/overlay.ts";
import type { DialogHost } from "./ui.ts";

export interface Question {
  label: string;
  placeholder: string;
  text?: string;
  /** What Enter does, for the key bar. */
  action: string;
  answer(text: string): unknown;
}

/** Asks for one line of text, on the last row of the diff. */
export function ask(host: DialogHost, { label, placeholder, text, action, answer }: Question): void {
  const field = host.field({ singleLine: true, placeholder, text });
  const overlay: Overlay = {
    typing: true,
    draw(painter: Painter, { x, y, width, height }: Rect) {
      const [row, indent] = [y + height - 1, textWidth(label) + 2];
      painter.row(x, row, width, [span(` ${label}`, { fg: "accent", bold: true })], "raised");
      field.draw(painter, { x: x + indent, y: row, width: width - indent, height: 1 }, "raised");
    },
    key(key) {
      if (key.name !== "enter" && key.name !== "escape") return field.key(key);
      host.close(overlay);
      return key.name === "enter" ? answer(field.text) : undefined;
    },
    paste: (text) => field.paste(text),
    hints: () => [
      { keys: "Enter", label: action },
      { keys: "Esc", label: "cancel" },
    ],
    closed: () => field.close(),
  };
  host.open(overlay);
}
