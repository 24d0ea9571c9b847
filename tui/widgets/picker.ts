import { dialog } from "../draw/dialog.ts";
import type { Painter, Rect } from "../draw/painter.ts";
import { clamp, cut, cutLeft, type Row, rowWidth, spaces, span, spread, wrap } from "../draw/text.ts";
import type { TextField } from "../terminal/field.ts";
import type { Key } from "../terminal/keys.ts";
import type { Hint, Mouse, Overlay } from "../terminal/overlay.ts";
import { fuzzyMatch, marked } from "./fuzzy.ts";
import { LIST_COMMANDS } from "./picker-commands.ts";
import type { DialogHost } from "./ui.ts";

const MOST_WIDTH = 100;
const MOST_ROWS = 20;
const LEAST_ROWS = 3;
const MOST_PREVIEW_ROWS = 12;

export interface Choice {
  /** Shown, and searched. */
  text: string;
  /** Its folders are dimmed, and it is cut on the left. */
  isPath?: boolean;
  /** Of an entry made from what was typed: it is surely what was meant. */
  isExact?: boolean;
  /** Searched for whole words, and not shown. */
  also?: string;
  before?: Row;
  after?: Row;
  /** At the right edge. */
  aside?: Row;
  /** Shown above the first of neighbours that share it. */
  heading?: Row;
  preview?(width: number): Row[];
  pick?(): unknown;
}

export interface PickerOptions {
  title: string;
  placeholder: string;
  choices: Choice[];
  /** Said when there are no choices at all. */
  empty?: string;
  /** Said under the list. */
  note?: string;
  /** For the key bar: what taking an entry does. */
  verb?: string;
  /** Entries made from what was typed. They come after those that match it, unless they are exact. */
  typed?(query: string): Choice[];
  /** Entries that come last of all, unless what was typed is the start of their text. */
  extra?: Choice[];
  /** The list stays until its entry has worked, so that what was typed can be corrected. */
  staysOnFailure?: boolean;
  /** A second list, one key away. */
  other?: { label: string; open(): unknown };
}

interface Found {
  choice: Choice;
  hits: number[];
}

/** A list that is narrowed by typing. */
export class Picker implements Overlay {
  readonly typing = true;
  /** The rows that the list last had room for. */
  height = LEAST_ROWS;
  private readonly field: TextField;
  private found: Found[] = [];
  /** Headings, and indexes into `found`. */
  private lines: (Row | number)[] = [];
  private index = 0;
  private top = 0;
  private readonly fullLength: number;

  constructor(
    private readonly host: DialogHost,
    readonly options: PickerOptions,
  ) {
    this.field = host.field({ singleLine: true, placeholder: options.placeholder });
    this.narrow();
    this.fullLength = this.lines.length;
  }

  get current(): Choice | undefined {
    return this.found[this.index]?.choice;
  }

  move(by: number): void {
    this.index = clamp(this.index + by, 0, this.found.length - 1);
  }

  async pick(choice = this.current): Promise<void> {
    if (!choice?.pick) return;
    if (!this.options.staysOnFailure) this.close();
    await choice.pick();
    this.close();
  }

  switch(): unknown {
    this.close();
    return this.options.other?.open();
  }

  close(): void {
    this.host.close(this);
  }

  closed(): void {
    this.field.close();
  }

  key(key: Key): unknown {
    const command = this.host.keymap.find(LIST_COMMANDS, key.name, this);
    return command ? command.run(this) : this.typeWith(() => this.field.key(key));
  }

  paste(text: string): void {
    this.typeWith(() => this.field.paste(text));
  }

  mouse({ kind }: Mouse): void {
    if (kind === "wheel-up" || kind === "wheel-down") this.move(kind === "wheel-up" ? -1 : 1);
  }

  hints(): Hint[] {
    const { keymap } = this.host;
    const labels: Record<string, string | undefined> = {
      "list-choose": this.options.verb,
      "list-switch": this.options.other?.label,
    };
    const commands = LIST_COMMANDS.map((command) => ({ ...command, label: labels[command.name] ?? command.label }));
    const move = { keys: `${keymap.press("list-up")}/${keymap.press("list-down")}`, label: "move" };
    return [move, ...keymap.hints(commands, this)];
  }

  draw(painter: Painter, area: Rect): void {
    const { title, choices, note, typed } = this.options;
    const width = Math.min(area.width, MOST_WIDTH) - 4;
    const notes = note ? wrap([span(note, "muted")], width) : [];
    const previewRows = choices.some((choice) => choice.preview)
      ? Math.min(MOST_PREVIEW_ROWS, Math.floor(area.height / 3))
      : 0;
    const below = previewRows || notes.length;
    const around = 4 + (below && below + 1);
    // The size does not follow the query, so that the box holds still.
    this.height = Math.max(
      1,
      Math.min(clamp(this.fullLength + (typed ? 1 : 0), LEAST_ROWS, MOST_ROWS), area.height - around),
    );
    const count = this.found.length > 1 ? [span(`${this.index + 1} of ${this.found.length}`, "faint")] : [];
    const style = { title: [span(title, { fg: "accent", bold: true })], footer: count };
    const inner = dialog(painter, area, { width: width + 4, height: this.height + around }, style);
    if (inner.height < 3) return;
    const rule = [span("─".repeat(Math.max(0, width)), "border")];
    painter.rows({ ...inner, height: 2 }, [[span("›", "accent")], rule], "panel");
    this.drawList(painter, { ...inner, y: inner.y + 2, height: this.height });
    const rest = { ...inner, y: inner.y + 2 + this.height, height: inner.height - 2 - this.height };
    if (below) painter.rows(rest, [rule, ...(previewRows ? this.preview(width, previewRows) : notes)], "panel");
    this.field.draw(painter, { x: inner.x + 2, y: inner.y, width: width - 2, height: 1 });
  }

  private preview(width: number, most: number): Row[] {
    const rows = this.current?.preview?.(width) ?? [];
    if (rows.length <= most) return rows;
    return [...rows.slice(0, most - 1), [span(`… and ${rows.length - most + 1} more rows`, "faint")]];
  }

  private drawList(painter: Painter, area: Rect): void {
    if (!this.found.length) {
      const why = this.options.choices.length ? "Nothing matches." : (this.options.empty ?? "");
      painter.rows(area, wrap([span(why, "muted")], area.width), "panel");
      return;
    }
    const at = this.lines.indexOf(this.index);
    const withHeading = typeof this.lines[at - 1] === "object" && area.height > 1 ? at - 1 : at;
    this.top = clamp(this.top, at + 1 - area.height, withHeading);
    for (const [offset, line] of this.lines.slice(this.top, this.top + area.height).entries()) {
      const y = area.y + offset;
      const found = typeof line === "number" ? this.found[line] : undefined;
      const row = found ? choiceRow(found, area.width) : (line as Row);
      const isCurrent = line === this.index;
      painter.row(area.x, y, area.width, row, isCurrent ? "cursor" : "panel");
      if (isCurrent) painter.row(area.x - 1, y, 1, [span("▌", "accent")], "panel");
      if (found) painter.onClick({ ...area, y, height: 1 }, () => this.pick(found.choice));
    }
  }

  private typeWith(edit: () => void): void {
    const before = this.field.text;
    edit();
    if (this.field.text !== before) this.narrow();
  }

  private narrow(): void {
    const query = this.field.text.trim();
    const matching = (choices: Choice[]) =>
      choices.flatMap((choice) => {
        const match = fuzzyMatch(query, choice.text);
        if (match) return [{ choice, ...match }];
        const elsewhere = choice.also && fuzzyMatch(query, `${choice.text} ${choice.also}`, false);
        return elsewhere ? [{ choice, score: elsewhere.score - 1, hits: elsewhere.hits }] : [];
      });
    const matches = matching(this.options.choices);
    const isGrouped = this.options.choices.some((choice) => choice.heading);
    if (query && !isGrouped) matches.sort((a, b) => b.score - a.score || a.choice.text.length - b.choice.text.length);
    const typed = (query ? (this.options.typed?.(query) ?? []) : []).map((choice) => ({ choice, hits: [] }));
    const { exact = [], guessed = [] } = Object.groupBy(typed, ({ choice }) => (choice.isExact ? "exact" : "guessed"));
    const { begun = [], last = [] } = Object.groupBy(matching(this.options.extra ?? []), ({ choice }) =>
      choice.text.toLowerCase().startsWith(query.toLowerCase()) ? "begun" : "last",
    );
    this.found = [...exact, ...matches, ...begun, ...guessed, ...last];
    this.lines = this.found.flatMap(({ choice: { heading } }, index) =>
      heading && heading !== this.found[index - 1]?.choice.heading ? [heading, index] : [index],
    );
    this.index = 0;
    this.top = 0;
  }
}

function choiceRow({ choice, hits }: Found, width: number): Row {
  const { text, isPath, before = [], after = [], aside = [] } = choice;
  const end = cut(aside, width >> 1);
  const room = width - rowWidth(before) - (end.length ? rowWidth(end) + 2 : 0);
  const name = marked(text, hits, isPath ? text.lastIndexOf("/") + 1 : 0);
  const fitted = isPath ? cutLeft(name, after.length ? Math.max(room >> 1, room - rowWidth(after) - 2) : room) : name;
  return spread([...before, ...cut([...fitted, ...(after.length ? [spaces(2), ...after] : [])], room)], end, width);
}
