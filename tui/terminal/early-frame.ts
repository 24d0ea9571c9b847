// Loading OpenTUI takes as long as all the rest of a start, so the first frame is written to the terminal before that.
import { writeSync } from "node:fs";
import { setTimeout as delay } from "node:timers/promises";
import { isatty } from "node:tty";
import type { Config } from "../../shared/config/load.ts";
import { type Cells, type Hex, Painter, type Size } from "../draw/painter.ts";
import type { Theme } from "../draw/theme.ts";

/** A terminal on this machine answers in a few milliseconds. */
const ANSWERS_MS = 15;
/** After this long OpenTUI is loaded all the same, to show that the review is loading and to take Ctrl-C. */
const MOST_WAIT_MS = 250;

const ESC = "\x1b";
const [HOLD_SCREEN, RELEASE_SCREEN] = [`${ESC}[?2026h`, `${ESC}[?2026l`];
const ASK = `${ESC}]11;?\x07${ESC}[?2026$p`;
const BACKGROUND = new RegExp(String.raw`${ESC}\]11;rgb:(\w\w)\w*/(\w\w)\w*/(\w\w)\w*(?:\x07|${ESC}\\)`);
const CAN_HOLD = new RegExp(String.raw`${ESC}\[\?2026;(\d)\$y`);
/** By the bit of a text attribute. */
const ATTRIBUTE_CODES = [1, 2, 3, 4, 5, 7, 8, 9];

export const terminalSize = (): Size => ({ width: process.stdout.columns || 80, height: process.stdout.rows || 24 });

/** Cells as escape sequences. No text field is open in a first frame. */
class EscapeSequences implements Cells {
  text = "";
  private readonly channels = new Map<Hex, string>();

  fill(x: number, y: number, width: number, height: number, bg: Hex): void {
    for (let row = y; row < y + height && width > 0; row++)
      this.text += `${ESC}[${row + 1};${x + 1}H${ESC}[0;48;${this.rgb(bg)}m${ESC}[${width}X`;
  }

  write(text: string, x: number, y: number, fg: Hex, bg: Hex, attributes: number): void {
    const codes = attributes ? ATTRIBUTE_CODES.filter((_, bit) => attributes & (1 << bit)) : [];
    const style = [0, ...codes, 38, this.rgb(fg), 48, this.rgb(bg)].join(";");
    this.text += `${ESC}[${y + 1};${x + 1}H${ESC}[${style}m${text.replace(/\p{Cc}/gu, " ")}`;
  }

  private rgb(color: Hex): string {
    return this.channels.getOrInsertComputed(color, () => `2;${Bun.color(color ?? "#000", "[rgb]")?.join(";")}`);
  }
}

/**
 * Draws only in a terminal that has true colour, says whether it is light or dark, and can hold its picture still while
 * OpenTUI takes over. In any other, OpenTUI's frame is the first.
 */
export class EarlyFrame {
  /** Known once the frame is drawn. */
  theme: Theme | undefined;
  /** The terminal's answers, and the keys that were typed meanwhile. One character for each byte. */
  private input = "";
  private readonly answered = Promise.withResolvers<void>();
  private readonly isAsking: boolean;

  constructor(private readonly config: Config) {
    this.isAsking = !process.env.NO_COLOR && /^(truecolor|24bit)$/.test(process.env.COLORTERM ?? "") && isatty(0);
    if (!this.isAsking) return;
    process.stdin.setRawMode(true).on("data", this.receive);
    writeSync(1, ASK);
  }

  /** Returns whether or not it could draw. `ready` settles once there is something to draw. */
  async draw(ready: Promise<unknown>, paint: (painter: Painter, size: Size) => void): Promise<void> {
    if (!this.isAsking) return;
    await Promise.race([this.answered.promise, delay(ANSWERS_MS).then(() => delay(0))]);
    const theme = this.config.theme === "auto" ? this.terminalTheme() : this.config.theme;
    if (!theme || CAN_HOLD.exec(this.input)?.[1] !== "2") return;
    if (!(await Promise.race([ready.then(() => true), delay(MOST_WAIT_MS)]))) return;
    const cells = new EscapeSequences();
    paint(new Painter(cells, theme, true), terminalSize());
    this.theme = theme;
    // From here on a paste is marked as one, and a row that is too wide does not wrap.
    const modes = `${ESC}[?1049h${ESC}[?25l${ESC}[?2004h${ESC}[?7l`;
    await Bun.write(Bun.stdout, `${HOLD_SCREEN}${modes}${cells.text}${ESC}[0m${ESC}[?7h${RELEASE_SCREEN}`);
  }

  /** Leaves the terminal as OpenTUI expects it, with the keys unread. The picture stays until `release`. */
  handOver(): void {
    if (!this.isAsking) return;
    const keys = this.input.replace(BACKGROUND, "").replace(CAN_HOLD, "");
    process.stdin.off("data", this.receive).pause();
    if (keys) process.stdin.unshift(Buffer.from(keys, "latin1"));
    if (this.theme) writeSync(1, `${HOLD_SCREEN}${ESC}[?1049l`);
  }

  release(): void {
    writeSync(1, RELEASE_SCREEN);
  }

  private readonly receive = (bytes: Buffer): void => {
    this.input += bytes.toString("latin1");
    if (CAN_HOLD.test(this.input)) this.answered.resolve();
  };

  /** By the same measure of brightness as OpenTUI's, so that the theme does not change with the second frame. */
  private terminalTheme(): Theme | undefined {
    const channels = BACKGROUND.exec(this.input)?.slice(1);
    const [red = 0, green = 0, blue = 0] = channels?.map((digits) => Number.parseInt(digits, 16)) ?? [];
    return channels && (red * 299 + green * 587 + blue * 114 > 128_000 ? "light" : "dark");
  }
}
