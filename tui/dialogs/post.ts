import { draftIds } from "../../shared/drafts.ts";
import { Failure } from "../../shared/errors.ts";
import type { PostVerdict } from "../../shared/forge/forge.ts";
import type { Outgoing } from "../../shared/protocol/index.ts";
import type { PostPreview } from "../../shared/pulls/preview.ts";
import { POST_VERDICT_LABELS } from "../../shared/pulls/preview.ts";
import type { PullRequests } from "../../shared/pulls/pull-requests.ts";
import { splitLines } from "../../shared/text/lines.ts";
import { gistOf } from "../../shared/threads/body.ts";
import type { Needs } from "../diff/view/context.ts";
import { refreshThreads } from "../diff/view/refresh.ts";
import { dialog } from "../draw/dialog.ts";
import type { Painter, Rect } from "../draw/painter.ts";
import type { Row } from "../draw/text.ts";
import { clamp, cut, expandRow, pad, span, styled, wrap } from "../draw/text.ts";
import type { TextField } from "../terminal/field.ts";
import type { Key } from "../terminal/keys.ts";
import type { Hint, Overlay } from "../terminal/overlay.ts";
import type { DialogHost } from "../widgets/ui.ts";
import { POST_COMMANDS } from "./post-commands.ts";

type Host = DialogHost & Needs<"review" | "viewer" | "drafts" | "flash">;

const MOST_WIDTH = 110;
const MOST_ITEM_ROWS = 10;
const SUMMARY_ROWS = 5;
/** Two borders, the verdicts, the list's heading and two rules. */
const FIXED_ROWS = 6;

const textRowsOf = (text: string, width: number): Row[] =>
  splitLines(text).flatMap((line) => (line ? wrap(expandRow([{ text: line }], 4), width) : [[]]));

/** Shows all that a push would post, and posts what is ticked. */
export class PostDialog implements Overlay {
  readonly typing = true;
  private readonly field: TextField;
  private readonly included: Set<Outgoing>;
  private verdict: PostVerdict = "comment";
  private index = 0;

  constructor(
    private readonly host: Host,
    private readonly pulls: PullRequests,
    private readonly preview: PostPreview,
    summary: string | undefined,
  ) {
    this.field = host.field({
      text: summary,
      placeholder: "A summary, if you like",
      draft: draftIds.pullSummary(preview.pull.url),
    });
    this.included = new Set(preview.items.filter(({ isDefault }) => isDefault));
  }

  /** After a failure the dialog stays, unless what it shows is outdated. Posting again adds only what is missing. */
  async post(): Promise<void> {
    const { host, preview, verdict } = this;
    const items = preview.items.filter((item) => this.included.has(item));
    host.flash("Posting…");
    const choice = { verdict, summary: this.field.text, items, shown: host.review.shown.all };
    const text = await this.pulls.post(preview, choice).catch((error: unknown) => {
      if (error instanceof Failure && error.kind === "conflict") this.close();
      throw error;
    });
    this.close();
    await host.drafts.discard(draftIds.pullSummary(preview.pull.url));
    await refreshThreads(host);
    host.flash(text, "success");
  }

  nextVerdict(): void {
    const { verdicts } = this.preview;
    if (verdicts.length === 1) this.host.flash("This pull request is your own, so GitHub takes only a comment.");
    this.verdict = verdicts[(verdicts.indexOf(this.verdict) + 1) % verdicts.length] ?? "comment";
  }

  move(by: number): void {
    this.index = clamp(this.index + by, 0, Math.max(0, this.preview.items.length - 1));
  }

  toggle(index = this.index): void {
    const item = this.preview.items[index];
    this.index = index;
    if (item && !this.included.delete(item)) this.included.add(item);
  }

  close(): void {
    this.host.close(this);
  }

  closed(): void {
    this.field.close();
  }

  key(key: Key): unknown {
    const command = this.host.keymap.find(POST_COMMANDS, key.name, this);
    return command ? command.run(this) : this.field.key(key);
  }

  paste(text: string): void {
    this.field.paste(text);
  }

  hints(): Hint[] {
    return this.host.keymap.hints(POST_COMMANDS, this);
  }

  draw(painter: Painter, area: Rect): void {
    const { pull, items, verdicts } = this.preview;
    const width = Math.min(area.width, MOST_WIDTH);
    const room = Math.max(2, area.height - FIXED_ROWS - SUMMARY_ROWS);
    const itemRows = Math.min(items.length, MOST_ITEM_ROWS, Math.ceil(room / 2));
    const longest = Math.max(0, ...items.map(({ text }) => textRowsOf(text, width - 4).length));
    const textRows = Math.min(longest, room - itemRows);
    const title = [span(`Post to #${pull.number}: ${pull.title}`, { fg: "accent", bold: true })];
    const inner = dialog(painter, area, { width, height: FIXED_ROWS + SUMMARY_ROWS + itemRows + textRows }, { title });
    if (inner.height < FIXED_ROWS + SUMMARY_ROWS - 2) return;
    const rule = [span("─".repeat(inner.width), "border")];
    const choices = verdicts.map((each) =>
      span(
        `${each === this.verdict ? "●" : "○"} ${POST_VERDICT_LABELS[each]}   `,
        each === this.verdict ? { bold: true } : "muted",
      ),
    );
    const top = clamp(this.index - itemRows + 1, 0, items.length);
    const more = items.length > itemRows ? `; showing ${top + 1} to ${top + itemRows}` : "";
    const heading = items.length
      ? `${this.included.size} of ${items.length} will be posted${more}`
      : "There are no comments, replies or resolutions to post.";
    const list = items
      .slice(top, top + itemRows)
      .map((item, at) => this.itemRow(item, top + at === this.index, inner.width));
    const text = textRowsOf(items[this.index]?.text ?? "", inner.width);
    const shown =
      text.length > textRows
        ? [...text.slice(0, textRows - 1), [span(`… and ${text.length - textRows + 1} more rows`, "faint")]]
        : text;
    const y = inner.y + 1 + SUMMARY_ROWS;
    painter.row(inner.x, inner.y, inner.width, choices, "panel");
    painter.rows(
      { ...inner, y, height: inner.y + inner.height - y },
      [[span(heading, "muted")], rule, ...list, rule, ...shown],
      "panel",
    );
    for (const at of list.keys()) painter.onClick({ ...inner, y: y + 2 + at, height: 1 }, () => this.toggle(top + at));
    this.field.draw(painter, painter.box({ ...inner, y: inner.y + 1, height: SUMMARY_ROWS }, { bg: "card" }), "card");
  }

  private itemRow(item: Outgoing, isCurrent: boolean, width: number): Row {
    const isIncluded = this.included.has(item);
    const color = !isIncluded ? "faint" : item.kind === "in-summary" ? "warning" : "text";
    const row = [
      span(isIncluded ? "[x] " : "[ ] ", isIncluded ? "success" : "faint"),
      span(item.label, color),
      span(`  ${gistOf(item.text)}`, "faint"),
    ];
    return styled(pad(cut(row, width), width), { bg: isCurrent ? "cursor" : "panel" });
  }
}
