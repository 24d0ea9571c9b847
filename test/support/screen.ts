import type { Terminal } from "@xterm/headless";
import { afterTest } from "./cleanup.ts";
import { answeringTerminal, visibleLines, WIDE } from "./emulator.ts";
import { LOOKOVER, type Repo } from "./repo.ts";
import { until } from "./wait.ts";

export { COMPACT, WIDE } from "./emulator.ts";

export const KEYS = {
  enter: "\r",
  tab: "\t",
  escape: "\x1b",
  backspace: "\x7f",
  up: "\x1b[A",
  down: "\x1b[B",
  right: "\x1b[C",
  left: "\x1b[D",
  pageUp: "\x1b[5~",
  pageDown: "\x1b[6~",
  ctrl: (letter: string) => String.fromCharCode(letter.charCodeAt(0) & 0x1f),
  paste: (text: string) => `\x1b[200~${text}\x1b[201~`,
};

export const [HOLD_SCREEN, RELEASE_SCREEN] = ["\x1b[?2026h", "\x1b[?2026l"];

export interface ScreenOptions {
  size?: { cols: number; rows: number };
  /** What the terminal says of its own colours. */
  background?: "dark" | "light";
  env?: Record<string, string | undefined>;
  cwd?: string;
  /** Left out: `lookover` with the given arguments. */
  command?: string[];
}

/** A program in a real PTY, with a terminal emulator to read its screen from. */
export class Screen {
  readonly terminal: Terminal;
  readonly process: Bun.Subprocess;
  readonly background: "dark" | "light";
  /** Everything the program wrote, escape sequences included. */
  output = "";
  private held = "";

  constructor(repo: Repo, args: string[] = [], options: ScreenOptions = {}) {
    const size = options.size ?? WIDE;
    this.background = options.background ?? "dark";
    this.terminal = answeringTerminal(size, this.background, (answer) => this.type(answer));
    const decoder = new TextDecoder();
    this.process = Bun.spawn(options.command ?? [LOOKOVER, ...args], {
      cwd: options.cwd ?? repo.root,
      env: { ...repo.env, TERM: "xterm-256color", COLORTERM: "truecolor", ...options.env },
      terminal: {
        ...size,
        data: (_, bytes) => {
          const text = decoder.decode(bytes, { stream: true });
          this.output += text;
          this.show(text);
        },
      },
    });
    afterTest(async () => {
      this.process.kill("SIGKILL");
      await this.process.exited;
      this.process.terminal?.close();
    });
  }

  /** What comes while the program holds the screen still is shown together, so a test never reads half a frame. */
  private show(text: string): void {
    const all = this.held + text;
    const hold = all.indexOf(HOLD_SCREEN, all.lastIndexOf(RELEASE_SCREEN) + 1);
    this.held = hold < 0 ? "" : all.slice(hold);
    this.terminal.write(hold < 0 ? all : all.slice(0, hold));
  }

  lines(): string[] {
    return visibleLines(this.terminal);
  }

  text(): string {
    return this.lines().join("\n");
  }

  type(keys: string): void {
    if (!this.process.terminal?.closed) this.process.terminal?.write(keys);
  }

  resize(size: { cols: number; rows: number }): void {
    this.terminal.resize(size.cols, size.rows);
    this.process.terminal?.resize(size.cols, size.rows);
  }

  /** Waits for a condition, and prints the screen if it never holds. */
  until<T>(check: () => T | Promise<T>, what = check.toString()) {
    return until(check, () => `${what}\n${this.text()}`);
  }

  async shows(wanted: string | RegExp): Promise<void> {
    await this.until(() => this.has(wanted), `the screen shows ${wanted}`);
  }

  async hides(unwanted: string | RegExp): Promise<void> {
    await this.until(() => !this.has(unwanted), `the screen stops showing ${unwanted}`);
  }

  has(wanted: string | RegExp): boolean {
    return typeof wanted === "string" ? this.text().includes(wanted) : wanted.test(this.text());
  }
}
