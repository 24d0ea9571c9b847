import { openSync, writeSync } from "node:fs";
import { ReadStream } from "node:tty";
import { CliRenderer, type KeyEvent, type MouseEvent, type OptimizedBuffer, Renderable } from "@opentui/core";
import type { Config } from "../../shared/config/load.ts";
import { Painter, type Size } from "../draw/painter.ts";
import type { Theme } from "../draw/theme.ts";
import { BufferCells } from "./buffer-cells.ts";
import { terminalSize } from "./early-frame.ts";
import { type Key, nameOfKey } from "./keys.ts";
import type { Mouse } from "./overlay.ts";

const [SAVE_TITLE, RESTORE_TITLE] = ["\x1b[22;0t", "\x1b[23;0t"];

export type Input = { key: Key } | { paste: string } | { mouse: Mouse };

export interface TerminalHandlers {
  draw(painter: Painter, size: Size): void;
  input(input: Input): void;
  crash(error: unknown): void;
}

/** The whole screen is this one renderable, which is handed only the rows that show. */
class Canvas extends Renderable {
  constructor(
    renderer: CliRenderer,
    private readonly paint: (buffer: OptimizedBuffer) => void,
  ) {
    super(renderer, { width: "100%", height: "100%" });
  }

  protected override renderSelf(buffer: OptimizedBuffer): void {
    this.paint(buffer);
  }
}

/** The screen and the keyboard. It draws when asked to, and runs no loop of its own. */
export class Terminal {
  /** Set by the person for this run; it wins over the configuration. */
  chosenTheme: Theme | undefined;
  /** Where keys come from: stdin, unless that is a pipe. */
  readonly inputFd: number;
  readonly renderer: CliRenderer;
  isSuspended = false;
  /** Settles once the terminal is set up. Keys that were typed ahead come before that. */
  readonly ready: Promise<void>;
  private readonly canvas: Canvas;
  private readonly waitingForFrame: (() => void)[] = [];
  /** OpenTUI refuses to write while it sets the terminal up or has given it away. Nothing while it is ours. */
  private waitingToWrite: (() => void)[] | undefined = [];
  private title: string | undefined;
  private shown = false;

  constructor(
    private readonly config: Config,
    handlers: TerminalHandlers,
    /** The theme of a frame that is on the screen already. */
    private readonly earlyTheme: Theme | undefined,
  ) {
    this.inputFd = process.stdin.isTTY ? 0 : openSync("/dev/tty", "r");
    const stdin = this.inputFd === 0 ? process.stdin : new ReadStream(this.inputFd);
    const { width, height } = terminalSize();
    this.renderer = new CliRenderer(stdin, process.stdout, width, height, {
      exitOnCtrlC: false,
      exitSignals: [],
      maxFps: Number.POSITIVE_INFINITY,
      debounceDelay: 0,
      useMouse: config.mouse,
      enableMouseMovement: false,
      autoFocus: false,
      consoleMode: "disabled",
      openConsoleOnError: false,
    });
    this.ready = this.renderer.setupTerminal().then(() => this.take());
    this.canvas = new Canvas(this.renderer, (buffer) => this.paint(buffer, handlers));
    this.listen(handlers);
  }

  get theme(): Theme {
    if (this.chosenTheme) return this.chosenTheme;
    if (this.config.theme !== "auto") return this.config.theme;
    if (process.env.NO_COLOR) return "plain";
    // Until the terminal answers, which it may never do.
    return (
      this.renderer.themeMode ?? this.earlyTheme ?? (/;(7|15)$/.test(process.env.COLORFGBG ?? "") ? "light" : "dark")
    );
  }

  get size(): Size {
    return { width: this.renderer.width, height: this.renderer.height };
  }

  /** Nothing is drawn before this call, so that an empty frame does not hold up the first with code. */
  startDrawing(): void {
    this.whenOurs(() => {
      if (!this.canvas.parent) this.renderer.root.add(this.canvas);
      this.redraw();
    });
  }

  redraw(): void {
    if (this.canvas.parent) this.renderer.requestRender();
  }

  /** Calls back once the next frame is on its way to the screen. */
  afterFrame(listener: () => void): void {
    this.waitingForFrame.push(listener);
    this.redraw();
  }

  /** The terminal's own title is saved first, and comes back at the end. */
  setTitle(text: string): void {
    this.whenOurs(() => {
      if (text === this.title) return;
      if (this.title === undefined) writeSync(1, SAVE_TITLE);
      this.title = text;
      this.renderer.setTerminalTitle(text);
    });
  }

  notify(title: string, text: string): void {
    this.whenOurs(() => this.renderer.triggerNotification(text, title));
  }

  /** Ctrl-Z: stops the whole job, as the shell expects, and returns after `fg`. */
  stopJob(): Promise<unknown> {
    return this.suspended(() => process.kill(0, "SIGTSTP"));
  }

  /** Gives the terminal to something else for a while. */
  async suspended<T>(work: () => T | Promise<T>): Promise<T> {
    this.waitingToWrite = [];
    await this.renderer.suspend();
    this.isSuspended = true;
    try {
      return await work();
    } finally {
      this.isSuspended = false;
      if (!this.renderer.isDestroyed) await this.renderer.resume();
      this.take();
    }
  }

  async close(): Promise<void> {
    this.renderer.destroy();
    // After a hang-up there is no terminal left to restore.
    await this.renderer.closed.then(() => this.title !== undefined && writeSync(1, RESTORE_TITLE)).catch(() => {});
  }

  private whenOurs(write: () => void): void {
    if (this.waitingToWrite) this.waitingToWrite.push(write);
    else if (!this.renderer.isDestroyed) write();
  }

  private take(): void {
    const waiting = this.waitingToWrite ?? [];
    this.waitingToWrite = undefined;
    for (const write of waiting) this.whenOurs(write);
  }

  private paint(buffer: OptimizedBuffer, { draw }: TerminalHandlers): void {
    const painter = new Painter(new BufferCells(buffer), this.theme, this.renderer.capabilities?.rgb ?? true);
    draw(painter, this.size);
    const { caret } = painter;
    this.renderer.setCursorPosition((caret?.x ?? 0) + 1, (caret?.y ?? 0) + 1, caret !== undefined);
    const listeners = this.waitingForFrame.splice(0);
    if (listeners.length === 0) return;
    this.renderer.once("frame", () =>
      setImmediate(() => {
        this.shown = true;
        for (const listener of listeners) listener();
      }),
    );
  }

  private listen({ input, crash }: TerminalHandlers): void {
    const { renderer, canvas } = this;
    canvas.onMouse = (event) => {
      const kind = mouseKind(event);
      if (kind) input({ mouse: { kind, x: event.x, y: event.y } });
    };
    renderer.keyInput.on("keypress", (event: KeyEvent) => {
      // Until this program took the keyboard, the terminal turned Enter into a line feed.
      const name = event.name === "linefeed" && !this.shown ? "enter" : nameOfKey(event);
      input({ key: { name, event } });
    });
    renderer.keyInput.on("paste", ({ bytes }) => input({ paste: new TextDecoder().decode(bytes) }));
    for (const answer of ["theme_mode", "capabilities"]) renderer.on(answer, () => this.redraw());
    renderer.on("render:error", ({ error }) => crash(error));
  }
}

function mouseKind(event: MouseEvent): Mouse["kind"] | undefined {
  if (event.type === "scroll" && event.scroll) return `wheel-${event.scroll.direction}`;
  if (event.button !== 0) return undefined;
  return event.type === "down" ? "press" : event.type === "drag" ? "drag" : undefined;
}
