import { dialog } from "../draw/dialog.ts";
import type { Painter, Rect } from "../draw/painter.ts";
import { clamp, pad, type Row, spaces, span, textWidth, wrap } from "../draw/text.ts";
import { type Key, keyLabel } from "../terminal/keys.ts";
import type { Hint, Mouse, Overlay } from "../terminal/overlay.ts";
import type { CommandGroup } from "./command.ts";
import type { DialogHost } from "./ui.ts";

const LEAST_COLUMN_WIDTH = 48;
const MOST_WIDTH = 156;
const MOST_KEYS_WIDTH = 12;
const GUTTER = 2;

/** From the review it shows every key, and from a plan only those that work there. */
/** `onOtherKey` hears of each key that help has no use for. */
export function showHelp(host: DialogHost, context: string, onOtherKey?: () => void): void {
  const isHere = (group: CommandGroup): boolean => group.context.startsWith(context);
  const { groups } = host.keymap;
  host.open(new Help(host, context === "review" ? groups : groups.filter(isHere), onOtherKey));
}

class Help implements Overlay {
  private top = 0;
  private height = 1;
  private laidOut: { width: number; rows: Row[] } | undefined;

  constructor(
    private readonly host: DialogHost,
    private readonly groups: readonly CommandGroup[],
    private readonly onOtherKey?: () => void,
  ) {}

  draw(painter: Painter, area: Rect): void {
    const width = Math.min(area.width, this.groups.length > 2 ? MOST_WIDTH : 2 * LEAST_COLUMN_WIDTH + 40) - 4;
    if (this.laidOut?.width !== width) this.laidOut = { width, rows: this.rows(width) };
    const { rows } = this.laidOut;
    this.height = clamp(area.height - 2, 1, rows.length);
    this.top = clamp(this.top, 0, rows.length - this.height);
    const footer = this.top + this.height < rows.length ? [span("↓ more", "accent")] : [];
    const style = { title: [span("Keys", { fg: "accent", bold: true })], footer };
    painter.rows(
      dialog(painter, area, { width: width + 4, height: this.height + 2 }, style),
      rows.slice(this.top),
      "panel",
    );
  }

  key({ name }: Key): void {
    const steps: [keys: string[], rows: number][] = [
      [["j", "down"], 1],
      [["k", "up"], -1],
      [["pagedown", "ctrl+d", "space"], this.height - 1],
      [["pageup", "ctrl+u"], 1 - this.height],
      [["G", "end"], Infinity],
      [["g", "home"], -Infinity],
    ];
    const step = steps.find(([keys]) => keys.includes(name));
    if (["escape", "q", "?"].includes(name)) this.host.close(this);
    else if (step) this.scroll(step[1]);
    else this.onOtherKey?.();
  }

  mouse({ kind }: Mouse): void {
    this.scroll(kind === "wheel-down" ? 3 : kind === "wheel-up" ? -3 : 0);
  }

  hints(): Hint[] {
    return [
      { keys: "j/k", label: "scroll" },
      { keys: "Esc", label: "close", click: () => this.host.close(this) },
    ];
  }

  private scroll(rows: number): void {
    this.top = clamp(this.top + rows, 0, (this.laidOut?.rows.length ?? 0) - this.height);
  }

  /** Each group goes into the column that is shortest so far, so the first groups are the ones on the first page. */
  private rows(width: number): Row[] {
    const count = clamp(Math.floor((width + GUTTER) / (LEAST_COLUMN_WIDTH + GUTTER)), 1, 3);
    const columnWidth = Math.floor((width - GUTTER * (count - 1)) / count);
    const columns: Row[][] = Array.from({ length: count }, () => []);
    for (const group of this.groups) {
      const shortest = columns.reduce((best, column) => (column.length < best.length ? column : best));
      shortest.push(...(shortest.length ? [[]] : []), ...this.groupRows(group, columnWidth));
    }
    return Array.from({ length: Math.max(...columns.map((column) => column.length)) }, (_, y) =>
      columns.flatMap((column, at) => [spaces(at && GUTTER), ...pad(column[y] ?? [], columnWidth)]),
    );
  }

  private groupRows({ title, commands }: CommandGroup, width: number): Row[] {
    const { keymap } = this.host;
    const keysOf = commands.map((command) => keymap.keysOf(command).map(keyLabel).join(" ") || `:${command.name}`);
    const keysWidth = Math.min(MOST_KEYS_WIDTH, Math.max(...keysOf.map(textWidth)));
    const entries = commands.flatMap((command, index) => {
      const keys = wrap([span(keysOf[index] ?? "", "accent")], keysWidth);
      const words = wrap([span(command.title)], Math.max(2, width - keysWidth - 2));
      return Array.from({ length: Math.max(keys.length, words.length) }, (_, y) => [
        ...pad(keys[y] ?? [], keysWidth + 2),
        ...(words[y] ?? []),
      ]);
    });
    return [[span(title, { fg: "agent", bold: true })], ...entries];
  }
}
