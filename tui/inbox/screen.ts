import { worktreeLabel } from "../../shared/inbox/labels.ts";
import { announceInbox } from "../../shared/inbox/presence.ts";
import type { InboxRow } from "../../shared/inbox/rows.ts";
import { inRepositoryOf, isWaiting } from "../../shared/inbox/rows.ts";
import { shortPath } from "../../shared/places.ts";
import type { TypingGuard } from "../../shared/plan/typing-guard.ts";
import { repositoryIfAny } from "../../shared/sessions/used-repositories.ts";
import { plural } from "../../shared/text/lines.ts";
import type { Rect, Size } from "../draw/painter.ts";
import { centred, contains, type Painter } from "../draw/painter.ts";
import type { Row } from "../draw/text.ts";
import { clamp, cutLeft, rowWidth, spaces, span, spread, textWidth, wrap } from "../draw/text.ts";
import type { Input } from "../terminal/terminal.ts";
import { drawHints } from "../widgets/hints.ts";
import type { Tone } from "../widgets/ui.ts";
import { TONE_COLORS } from "../widgets/ui.ts";
import type { Screen, Window } from "../widgets/window.ts";
import { INBOX_COMMANDS } from "./commands.ts";
import { rowsPerWorktree, worktreeRows } from "./rows.ts";

const MOST_NAME_COLUMNS = 40;
/** The header, a blank row, the key bar and the footer. */
const OTHER_ROWS = 4;
const MINUTE_MS = 60_000;

export interface InboxHost {
  readonly rows: InboxRow[];
  readonly guard: TypingGuard;
  open(row: InboxRow): Promise<void>;
  showInbox(): void;
  leaveInbox(): void;
}

/** The list of every worktree, those that wait for the person first. */
export class InboxScreen implements Screen {
  pageLength = 1;
  /** Once the person has moved the cursor it stays on its worktree, however the list is reordered. */
  private pointed: string | undefined;
  /** The worktree that the last frame had under the cursor. Enter opens what was seen. */
  private drawn: string | undefined;
  private top = 0;
  private message: { text: string; tone: Tone } | undefined;
  private targets: Painter["targets"] = [];
  private clock: Timer | undefined;
  private isInRepository: ((row: InboxRow) => boolean) | undefined;

  constructor(
    private readonly window: Window,
    readonly host: InboxHost,
    /** The worktree in which the program was started. */
    private readonly home: string | undefined,
    isNarrowed: boolean,
  ) {
    if (home && isNarrowed) this.isInRepository = inRepositoryOf(home);
  }

  get shownRows(): InboxRow[] {
    return this.host.rows.filter((row) => this.isInRepository?.(row) ?? true);
  }

  opened(): void {
    this.pointed = this.drawn = this.message = undefined;
    this.announce();
  }

  readonly flash = (text: string, tone: Tone = "info"): void => {
    this.message = { text, tone };
    this.window.redraw();
  };

  move(by: number): void {
    const rows = this.shownRows;
    this.pointed = this.drawn = rows[clamp(this.indexIn(rows) + by, 0, rows.length - 1)]?.root;
  }

  open(root = this.drawn ?? this.shownRows[0]?.root): unknown {
    const row = this.shownRows.find((each) => each.root === root);
    return row && this.host.open(row);
  }

  openFirst(): unknown {
    const first = this.shownRows.find(isWaiting);
    return first ? this.host.open(first) : this.flash("Nothing waits for you.", "success");
  }

  /** Outside any repository, it narrows to the one under the cursor. */
  toggleNarrowed(): void {
    const root = this.home ?? this.drawn;
    this.isInRepository = this.isInRepository || !root ? undefined : inRepositoryOf(root);
    this.announce();
  }

  handle(input: Input): unknown {
    this.message = undefined;
    if ("key" in input) return this.key(input.key.name);
    if ("paste" in input) return this.host.guard.noteStrayText();
    if (!("mouse" in input)) return undefined;
    const { mouse } = input;
    if (mouse.kind === "wheel-up" || mouse.kind === "wheel-down") return this.move(mouse.kind === "wheel-up" ? -1 : 1);
    return mouse.kind === "press" && this.targets.find(({ area }) => contains(area, mouse))?.click();
  }

  draw(painter: Painter, { width, height }: Size): void {
    const rows = this.shownRows;
    const current = rows[this.indexIn(rows)];
    const body = { x: 0, y: 2, width, height: Math.max(1, height - OTHER_ROWS) };
    this.drawn = current?.root;
    painter.fill({ x: 0, y: 0, width, height }, "background");
    painter.row(0, 0, width, this.header(rows, width), "bar");
    if (rows.length) this.drawList(painter, rows, body);
    else this.drawEmpty(painter, body);
    const hints = this.window.keymap.hints(INBOX_COMMANDS, this);
    drawHints(painter, hints.slice(0, -1), hints.slice(-1), { y: height - 2, width });
    const path = current ? cutLeft([span(shortPath(current.root), "faint")], width - 2) : [];
    const { message } = this;
    painter.row(
      0,
      height - 1,
      width,
      [spaces(1), ...(message ? [span(message.text, TONE_COLORS[message.tone])] : path)],
      "panel",
    );
    this.targets = painter.targets;
    clearTimeout(this.clock);
    if (rows.some(isWaiting)) this.clock = setTimeout(() => this.window.redraw(), MINUTE_MS).unref();
  }

  /** Words that were meant for a chat end in Enter, which opens a plan here. The next Enter must not approve it. */
  private key(name: string): unknown {
    const command = this.window.keymap.find(INBOX_COMMANDS, name, this);
    if (command) return command.run(this);
    return [...name].length === 1 ? this.host.guard.noteStrayText() : undefined;
  }

  private announce(): void {
    const { isInRepository } = this;
    announceInbox(isInRepository && (this.shownRows[0]?.repository ?? repositoryIfAny(this.home ?? "")));
  }

  private indexIn(rows: InboxRow[]): number {
    return Math.max(
      0,
      rows.findIndex(({ root }) => root === this.pointed),
    );
  }

  private header(rows: InboxRow[], width: number): Row {
    const waiting = rows.filter(isWaiting).length;
    const left = [
      span(" Lookover  ", { fg: "accent", bold: true }),
      span("Inbox  ", { bold: true }),
      waiting ? span(`${waiting} waiting`, "warning") : span("nothing waits", "success"),
      span(` · ${plural(rows.length, "worktree")}`, "muted"),
    ];
    const hidden = this.host.rows.filter((row) => isWaiting(row)).length - waiting;
    const scope = this.isInRepository
      ? `this repository${hidden ? `; ${hidden} waiting in others` : ""} `
      : "all repositories ";
    return spread(left, [span(scope, hidden ? "warning" : "faint")], width);
  }

  private drawList(painter: Painter, rows: InboxRow[], area: Rect): void {
    const { width } = area;
    const [at, each] = [this.indexIn(rows), rowsPerWorktree(width)];
    this.pageLength = Math.max(1, Math.floor(area.height / each));
    this.top = clamp(clamp(this.top, at + 1 - this.pageLength, at), 0, Math.max(0, rows.length - this.pageLength));
    const page = rows.slice(this.top, this.top + this.pageLength);
    const nameColumns = Math.min(MOST_NAME_COLUMNS, Math.max(...page.map((row) => textWidth(worktreeLabel(row)))));
    for (const [index, row] of page.entries()) {
      const isCurrent = this.top + index === at;
      const place = { ...area, y: area.y + index * each, height: each };
      painter.rows(place, worktreeRows(row, { isCurrent, nameColumns, width }), isCurrent ? "cursor" : "background");
      painter.onClick(place, () => this.open(row.root));
    }
  }

  private drawEmpty(painter: Painter, area: Rect): void {
    const where = this.home ? "" : "This folder is not in a git repository. ";
    const rows = [
      [span("No worktree has a review or an agent yet", { bold: true })],
      [],
      [
        span(
          `${where}Run lookover in a repository, or connect an agent with lookover setup. Its worktree then shows up here.`,
          "muted",
        ),
      ],
    ].flatMap((row) => wrap(row, clamp(area.width - 2, 8, 60)));
    painter.rows(centred(area, Math.max(...rows.map(rowWidth)), rows.length), rows);
  }
}
