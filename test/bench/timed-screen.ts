import { readFileSync } from "node:fs";
import { answeringTerminal, visibleLines, WIDE } from "../support/emulator.ts";

const PATIENCE_MS = 60_000;

/** A program in a PTY, timed by when its bytes arrive, so that the emulator's own work is not counted. */
export class TimedScreen {
  private readonly terminal = answeringTerminal(WIDE, "dark", (answer) => this.type(answer));
  private child: Bun.Subprocess | undefined;
  private onPaint = (_arrivedAt: number): void => {};

  start(command: string[], cwd: string, env: Record<string, string>): void {
    // Programs that open /dev/tty need the PTY as their controlling terminal.
    this.child = Bun.spawn(["setsid", "--ctty", "--wait", ...command], {
      cwd,
      env: { ...env, TERM: "xterm-256color", COLORTERM: "truecolor" },
      terminal: {
        ...WIDE,
        data: (_, bytes) => {
          const arrivedAt = performance.now();
          this.terminal.write(bytes, () => this.onPaint(arrivedAt));
        },
      },
    });
  }

  /** Of the program, which `setsid` has started. */
  get pid(): number {
    const parent = this.child?.pid;
    return Number.parseInt(readFileSync(`/proc/${parent}/task/${parent}/children`, "utf8"), 10);
  }

  text(): string {
    return visibleLines(this.terminal).join("\n");
  }

  type(keys: string): void {
    if (!this.child?.terminal?.closed) this.child?.terminal?.write(keys);
  }

  /** Milliseconds from an action until a text is on the screen. */
  msUntil(wanted: string, action: () => unknown): Promise<number> {
    return new Promise((resolve, reject) => {
      const giveUp = setTimeout(() => reject(new Error(`${wanted} never showed:\n${this.text()}`)), PATIENCE_MS);
      const began = performance.now();
      this.onPaint = (arrivedAt) => {
        if (arrivedAt < began || !this.text().includes(wanted)) return;
        clearTimeout(giveUp);
        this.onPaint = () => {};
        resolve(arrivedAt - began);
      };
      action();
    });
  }

  /** Milliseconds from a key until a whole frame shows other text; undefined if none does within `withinMs`. */
  async msToChange(key: string, withinMs: number): Promise<number | undefined> {
    const before = this.text();
    let ms: number | undefined;
    const began = performance.now();
    this.onPaint = (arrivedAt) => {
      if (!this.terminal.modes.synchronizedOutputMode && this.text() !== before) ms ??= arrivedAt - began;
    };
    this.type(key);
    await Bun.sleep(withinMs);
    this.onPaint = () => {};
    return ms;
  }

  /** Ends the program, and leaves any daemon it started. */
  async close(): Promise<void> {
    this.child?.kill();
    await this.child?.exited;
    this.child?.terminal?.close();
  }
}
