import { setTimeout as delay } from "node:timers/promises";
import type { Config } from "../shared/config/schema.ts";
import { messageOf } from "../shared/errors.ts";
import { visibleLine } from "../shared/text/visible.ts";
import { COMMAND_GROUPS } from "./commands/table.ts";
import type { Size } from "./draw/painter.ts";
import type { Drafts } from "./model/drafts.ts";
import { EarlyFrame, terminalSize } from "./terminal/early-frame.ts";
import type { FieldOptions, TextField } from "./terminal/field.ts";
import { InputQueue } from "./terminal/input-queue.ts";
import type { Input, Terminal } from "./terminal/terminal.ts";
import { Keymap } from "./widgets/keymap.ts";
import type { Screen, Window } from "./widgets/window.ts";
import { Worktrees } from "./worktrees.ts";

/** How long leaving waits for a server that does not answer. */
const LAST_WRITES_MS = 2000;

/** The parts that need OpenTUI. */
interface Loaded {
  terminal: Terminal;
  Field: typeof TextField;
}

/** One run of the terminal UI. It owns the terminal, and routes input to the screen that fills it. */
export class TerminalWindow implements Window {
  readonly keymap: Keymap;
  screen: Screen | undefined;
  interrupted = false;
  isEditing = false;
  private loaded: Loaded | undefined;
  private readonly waitingForTerminal: ((terminal: Terminal) => void)[] = [];
  private readonly inputs: InputQueue;
  private readonly worktrees = new Worktrees(this);
  private readonly done = Promise.withResolvers<void>();

  constructor(readonly config: Config) {
    this.keymap = new Keymap(COMMAND_GROUPS, config.keys);
    this.inputs = new InputQueue({
      report: (error) => this.screen?.flash(messageOf(error), "error"),
      slow: () => this.startDrawing(),
      idle: () => {
        this.screen?.idle?.();
        this.redraw();
      },
    });
  }

  /** Returns once the person has left, and the terminal is restored. `begin` shows the first screen. */
  async run(begin: (worktrees: Worktrees) => Promise<void> | void): Promise<void> {
    const { reject } = this.done;
    for (const signal of ["SIGHUP", "SIGTERM"]) process.on(signal, () => this.quit());
    // While an editor has the terminal, these come from keys that are meant for it.
    for (const signal of ["SIGINT", "SIGQUIT"])
      process.on(signal, () => this.loaded?.terminal.isSuspended || this.quit());
    process.on("uncaughtException", reject).on("unhandledRejection", reject);
    const early = new EarlyFrame(this.config);
    const begun = Promise.try(begin, this.worktrees);
    const opened = this.open(early, begun);
    // Keys that are typed meanwhile wait in the queue.
    this.inputs.push(() => Promise.all([begun, opened]).then(() => this.startDrawing(), reject));
    try {
      await this.done.promise;
    } finally {
      await opened.finally(() => this.loaded?.terminal.close());
      await Promise.race([this.worktrees.close(), delay(LAST_WRITES_MS)]);
    }
  }

  get size(): Size {
    return this.loaded?.terminal.size ?? terminalSize();
  }

  show(screen: Screen): void {
    this.screen = screen;
    this.redraw();
  }

  enqueue(work: () => unknown): void {
    this.inputs.push(work);
  }

  redraw(): void {
    this.loaded?.terminal.redraw();
  }

  afterFrame(work: () => void): void {
    this.withTerminal((terminal) => terminal.afterFrame(work));
  }

  notify(title: string, text: string): void {
    if (this.config.notifications)
      this.withTerminal((terminal) => terminal.notify(visibleLine(title), visibleLine(text)));
  }

  setTitle(text: string): void {
    this.withTerminal((terminal) => terminal.setTitle(visibleLine(text)));
  }

  field(drafts: Drafts, options: FieldOptions): TextField {
    return new this.parts.Field(this.terminal.renderer, drafts, options);
  }

  editText(text: string, line?: number): Promise<string> {
    return this.inEditor((editor) => editor.editText(this.terminal, text, line));
  }

  editFile(file: string, line?: number): Promise<void> {
    return this.inEditor((editor) => editor.openInEditor(this.terminal, file, line));
  }

  async copy(text: string): Promise<boolean> {
    return (await import("./terminal/clipboard.ts")).copyText(this.terminal.renderer, text);
  }

  switchTheme(): void {
    this.terminal.chosenTheme = this.terminal.theme === "dark" ? "light" : "dark";
  }

  quit(): void {
    this.inputs.stop();
    this.done.resolve();
  }

  /** For commands, none of which runs before the terminal is open. */
  private get parts(): Loaded {
    if (!this.loaded) throw new Error("the terminal is not open yet");
    return this.loaded;
  }

  private get terminal(): Terminal {
    return this.parts.terminal;
  }

  private async open(early: EarlyFrame, begun: Promise<void>): Promise<void> {
    const draw: Screen["draw"] = (painter, size) => this.screen?.draw(painter, size);
    await early.draw(begun, draw).catch(this.done.reject);
    const [{ Terminal }, { TextField }] = await Promise.all([
      import("./terminal/terminal.ts"),
      import("./terminal/field.ts"),
    ]);
    early.handOver();
    const terminal = new Terminal(
      this.config,
      { draw, input: (input) => this.receive(input), crash: this.done.reject },
      early.theme,
    );
    this.loaded = { terminal, Field: TextField };
    // In the order in which they were asked for: a later title must not be overtaken.
    for (const work of this.waitingForTerminal.splice(0)) work(terminal);
    await terminal.ready;
    if (!early.theme) return;
    // No key is handled while the picture is held: Ctrl-Z would leave the shell with a frozen screen.
    terminal.startDrawing();
    await Promise.race([new Promise<void>((shown) => terminal.afterFrame(shown)), this.done.promise.catch(() => {})]);
    early.release();
  }

  private withTerminal(work: (terminal: Terminal) => void): void {
    if (this.loaded) work(this.loaded.terminal);
    else this.waitingForTerminal.push(work);
  }

  private startDrawing(): void {
    this.withTerminal((terminal) => terminal.startDrawing());
  }

  private async inEditor<T>(work: (editor: typeof import("./terminal/editor.ts")) => Promise<T>): Promise<T> {
    this.isEditing = true;
    // The screen tells its server that the person is typing.
    this.screen?.idle?.();
    try {
      return await work(await import("./terminal/editor.ts"));
    } finally {
      this.isEditing = false;
    }
  }

  private receive(input: Input): void {
    const name = "key" in input ? input.key.name : undefined;
    if (name === "ctrl+c") this.quit();
    if (name === "escape") this.interrupted = true;
    this.inputs.push(() => {
      if (name === "escape") this.interrupted = false;
      return name === "ctrl+z" ? this.terminal.stopJob() : this.screen?.handle(input);
    });
  }
}
