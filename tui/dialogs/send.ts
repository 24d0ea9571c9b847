import { draftIds } from "../../shared/drafts.ts";
import { Failure } from "../../shared/errors.ts";
import { placeLabel, VERDICT_LABELS } from "../../shared/labels.ts";
import type { Draft, Result, SentReview, Thread } from "../../shared/protocol/index.ts";
import { sessionLabel } from "../../shared/sessions/labels.ts";
import { plural } from "../../shared/text/lines.ts";
import { gistOf } from "../../shared/threads/body.ts";
import type { Needs } from "../diff/view/context.ts";
import { dialog } from "../draw/dialog.ts";
import type { Painter, Rect } from "../draw/painter.ts";
import { clamp, cutLeft, type Row, rowWidth, type Span, spaces, span, spread } from "../draw/text.ts";
import type { Color } from "../draw/theme.ts";
import type { TextField } from "../terminal/field.ts";
import type { Key } from "../terminal/keys.ts";
import type { Hint, Overlay } from "../terminal/overlay.ts";
import type { DialogHost } from "../widgets/ui.ts";
import { SEND_COMMANDS } from "./send-commands.ts";
import { sessionStateSpan } from "./session-marks.ts";

type Host = DialogHost & Needs<"client" | "review" | "drafts">;
type Verdict = SentReview["verdict"];

/** A session that the review can go to, or all of them. `id` is what `verdict/send` takes as `to`. */
interface Recipient {
  id: string;
  label: string;
  state?: Span;
}

const MOST_WIDTH = 76;
const MOST_RECIPIENT_ROWS = 5;
const MOST_DRAFT_ROWS = 3;
const SUMMARY_ROWS = { least: 3, most: 10 };
const VERDICTS: [Verdict, Color][] = [
  ["request-changes", "warning"],
  ["approve", "success"],
];

/** Sending counts as a look at these files, and at no others. */
const onScreen = ({ review }: Host) => ({ scope: review.scope, shown: review.shown.all });

export async function sendReview(host: Host): Promise<void> {
  // This waits for drafts that are still being saved, so the preview lists them too.
  const summary = await host.drafts.find(draftIds.summary());
  const [preview] = await Promise.all([
    host.client.request("verdict/preview", onScreen(host)),
    host.review.agents.load(),
  ]);
  host.open(new SendDialog(host, summary, preview));
}

export class SendDialog implements Overlay {
  readonly typing = true;
  private readonly field: TextField;
  private verdict: Verdict;
  /** The chosen recipient's id. If that session ends, no other takes its place unless the person picks one. */
  private to: string | undefined;

  constructor(
    private readonly host: Host,
    summary: string | undefined,
    private readonly preview: Result<"verdict/preview">,
  ) {
    const placeholder = "A summary for the agent, if you like";
    this.field = host.field({ text: summary, placeholder, draft: draftIds.summary() });
    this.verdict = preview.threads ? "request-changes" : "approve";
    this.to = preview.to;
  }

  /** Sessions come and go while the dialog is open. They are sorted, so that a row stays put when its session works. */
  get recipients(): Recipient[] {
    const sessions = this.host.review.agents.sessions.toSorted((a, b) => a.id.localeCompare(b.id));
    const each = sessions.map((one) => ({ id: one.id, label: sessionLabel(one), state: sessionStateSpan(one) }));
    return sessions.length > 1 ? [...each, { id: "all", label: `All ${sessions.length} sessions` }] : each;
  }

  get hasOtherRecipient(): boolean {
    return this.recipients.some(({ id }) => id !== this.to);
  }

  /** The footer then follows the delivery, so nothing here claims that an agent has the review. */
  async send(): Promise<void> {
    const { host, verdict } = this;
    const to = this.recipients.find(({ id }) => id === this.to)?.id;
    if (to === undefined && this.hasOtherRecipient) {
      throw new Failure("conflict", `Choose who gets the review first, with ${host.keymap.press("send-to")}.`);
    }
    await host.client.request("verdict/send", { verdict, summary: this.field.text, to, ...onScreen(host) });
    host.review.shown.clear();
    this.close();
    await host.drafts.discard(draftIds.summary());
  }

  switchVerdict(): void {
    this.verdict = this.verdict === "approve" ? "request-changes" : "approve";
  }

  nextRecipient(): void {
    const { recipients } = this;
    this.to = recipients[(recipients.findIndex(({ id }) => id === this.to) + 1) % recipients.length]?.id;
  }

  close(): void {
    this.host.close(this);
  }

  closed(): void {
    this.field.close();
  }

  key(key: Key): unknown {
    const command = this.host.keymap.find(SEND_COMMANDS, key.name, this);
    return command ? command.run(this) : this.field.key(key);
  }

  paste(text: string): void {
    this.field.paste(text);
  }

  hints(): Hint[] {
    return this.host.keymap.hints(SEND_COMMANDS, this).toSpliced(-1, 0, { keys: "Ctrl-J", label: "new line" });
  }

  draw(painter: Painter, area: Rect): void {
    const width = Math.min(area.width, MOST_WIDTH);
    const to = this.recipientRows(width - 4);
    const below = [this.countsRow(), ...this.unseenRows(), ...this.draftRows(width - 4)];
    // Two borders, the verdicts with a blank row on each side, and a blank row above the summary.
    const around = 6 + to.length + below.length;
    const wanted = clamp(this.field.height(width - 8), SUMMARY_ROWS.least, SUMMARY_ROWS.most) + 2;
    const height = clamp(area.height - around, 3, wanted);
    const style = { title: [span("Send the review", { fg: "accent", bold: true })] };
    const inner = dialog(painter, area, { width, height: around + height }, style);
    const end = inner.y + inner.height;
    // A very low terminal loses the blank rows, and then the last ones.
    const gap = around + height > area.height ? 0 : 1;
    let y = inner.y + gap;
    this.drawVerdicts(painter, { ...inner, y, height: 1 });
    y += 1 + gap;
    for (const { row, id } of to.slice(0, Math.max(0, end - y))) {
      painter.row(inner.x, y, inner.width, row, "panel");
      if (id) painter.onClick({ ...inner, y, height: 1 }, () => this.choose(id));
      y++;
    }
    y += gap;
    if (y + height > end) return;
    painter.rows({ ...inner, y: y + height, height: end - y - height }, below, "panel");
    this.field.draw(painter, painter.box({ ...inner, y, height }, { bg: "card" }), "card");
  }

  private choose(id: string): void {
    this.to = id;
  }

  private drawVerdicts(painter: Painter, area: Rect): void {
    let { x } = area;
    for (const [verdict, fg] of VERDICTS) {
      const label = VERDICT_LABELS[verdict].action;
      const isChosen = verdict === this.verdict;
      const row = [span(isChosen ? ` ● ${label} ` : ` ○ ${label} `, isChosen ? { fg, bold: true } : "muted")];
      const button = { ...area, x, width: Math.min(rowWidth(row), area.x + area.width - x) };
      painter.row(x, button.y, button.width, row, isChosen ? "cursor" : "panel");
      painter.onClick(button, () => isChosen || this.switchVerdict());
      x += button.width + 2;
    }
  }

  private recipientRows(width: number): { row: Row; id?: string }[] {
    const { recipients } = this;
    if (!recipients.length)
      return [{ row: [span(" No agent session is here. The next one gets the review.", "warning")] }];
    const chosen = recipients.findIndex(({ id }) => id === this.to);
    const top = clamp(chosen - MOST_RECIPIENT_ROWS + 2, 0, Math.max(0, recipients.length - MOST_RECIPIENT_ROWS));
    const shown = recipients.slice(top, top + MOST_RECIPIENT_ROWS);
    const rows = shown.map(({ id, label, state }, index) => {
      const name = id === this.to ? span(`● ${label}`, { bold: true }) : span(`○ ${label}`, "muted");
      const lead = span(index ? "    " : " To ", "muted");
      return { id, row: spread([lead, name], state ? [spaces(1), state, spaces(1)] : [], width) };
    });
    const more = recipients.length - shown.length;
    return more ? [...rows, { row: [span(`      and ${more} more`, "faint")] }] : rows;
  }

  private countsRow(): Row {
    const { threads, held } = this.preview;
    const { snapshot, viewedCount } = this.host.review;
    const viewed = `${viewedCount} of ${plural(snapshot?.files.length ?? 0, "file")} viewed`;
    return [span(` ${plural(threads, "thread")}${held ? `, ${held} held until now` : ""} · ${viewed}`, "muted")];
  }

  private unseenRows(): Row[] {
    const { unseen } = this.preview;
    return unseen ? [[span(` ${plural(unseen, "file")} not seen: neither shown nor marked viewed`, "warning")]] : [];
  }

  private draftRows(width: number): Row[] {
    const { drafts } = this.preview;
    if (!drafts.length) return [];
    const rows = drafts.slice(0, MOST_DRAFT_ROWS).map((draft): Row => {
      const place = cutLeft([span(draftPlace(draft, this.host.review.threads))], width >> 1);
      return [spaces(3), ...place, spaces(2), span(gistOf(draft.text), "muted")];
    });
    const which = drafts.length > rows.length ? `; the first ${rows.length}` : "";
    return [[span(` ${plural(drafts.length, "draft")} will be left behind${which}:`, "warning")], ...rows];
  }
}

/** A new comment's draft has a place of its own. That of a reply or an edit is found through its id. */
function draftPlace({ id, place }: Draft, threads: readonly Thread[]): string {
  const isAbout = (thread: Thread): boolean =>
    id === draftIds.reply(thread.id) || [thread, ...thread.replies].some((message) => id === draftIds.edit(message.id));
  const found = place ?? threads.find(isAbout);
  return found ? placeLabel(found) : "an archived thread";
}
