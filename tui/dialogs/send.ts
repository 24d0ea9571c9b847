import { draftIds } from "../../shared/drafts.ts";
import { VERDICT_LABELS } from "../../shared/labels.ts";
import type { SentReview } from "../../shared/protocol/index.ts";
import { plural } from "../../shared/text/lines.ts";
import { isOpen } from "../../shared/threads/open.ts";
import type { Needs } from "../diff/view/context.ts";
import { dialog } from "../draw/dialog.ts";
import type { Painter, Rect } from "../draw/painter.ts";
import { clamp, type Row, rowWidth, span } from "../draw/text.ts";
import type { Color } from "../draw/theme.ts";
import type { TextField } from "../terminal/field.ts";
import type { Key } from "../terminal/keys.ts";
import type { Hint, Overlay } from "../terminal/overlay.ts";
import type { DialogHost } from "../widgets/ui.ts";
import { SEND_COMMANDS } from "./send-commands.ts";

type Host = DialogHost & Needs<"client" | "review" | "drafts" | "flash">;

type Verdict = SentReview["verdict"];

const MOST_WIDTH = 76;
const VERDICTS: [Verdict, Color][] = [
  ["request-changes", "warning"],
  ["approve", "success"],
];

export async function sendReview(host: Host): Promise<void> {
  host.open(new SendDialog(host, await host.drafts.find(draftIds.summary())));
}

export class SendDialog implements Overlay {
  readonly typing = true;
  private readonly field: TextField;
  private verdict: Verdict;

  constructor(
    private readonly host: Host,
    summary: string | undefined,
  ) {
    const placeholder = "A summary for the agent, if you like";
    this.field = host.field({ text: summary, placeholder, draft: draftIds.summary() });
    this.verdict = host.review.threads.some(isOpen) ? "request-changes" : "approve";
  }

  async send(): Promise<void> {
    const { host, verdict } = this;
    await host.client.request("verdict/send", { verdict, summary: this.field.text });
    this.close();
    host.flash(`Review sent: ${VERDICT_LABELS[verdict].done}.`, "success");
    await host.drafts.discard(draftIds.summary());
  }

  switchVerdict(): void {
    this.verdict = this.verdict === "approve" ? "request-changes" : "approve";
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
    const fieldRows = clamp(this.field.height(width - 8), 3, 10);
    const style = { title: [span("Send the review", { fg: "accent", bold: true })] };
    const inner = dialog(painter, area, { width, height: fieldRows + 8 }, style);
    if (inner.height < 7) return;
    let x = inner.x;
    for (const [verdict, fg] of VERDICTS) {
      const label = VERDICT_LABELS[verdict].action;
      const isChosen = verdict === this.verdict;
      const row = [span(isChosen ? ` ● ${label} ` : ` ○ ${label} `, isChosen ? { fg, bold: true } : "muted")];
      const button = { x, y: inner.y + 1, width: Math.min(rowWidth(row), inner.x + inner.width - x), height: 1 };
      painter.row(x, button.y, button.width, row, isChosen ? "cursor" : "panel");
      painter.onClick(button, () => isChosen || this.switchVerdict());
      x += button.width + 2;
    }
    painter.row(inner.x, inner.y + inner.height - 1, inner.width, this.standing(), "panel");
    const frame = { ...inner, y: inner.y + 3, height: inner.height - 4 };
    this.field.draw(painter, painter.box(frame, { bg: "card" }), "card");
  }

  private standing(): Row {
    const { threads, snapshot } = this.host.review;
    const files = snapshot?.files ?? [];
    const viewed = `${files.filter((file) => file.viewed).length} of ${plural(files.length, "file")} viewed`;
    return [span(`${plural(threads.filter(isOpen).length, "open thread")} · ${viewed}`, "muted")];
  }
}
