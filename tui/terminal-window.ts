import { setTimeout as delay } from "node:timers/promises";
import type { Config } from "../shared/config/schema.ts";
import { messageOf } from "../shared/errors.ts";
import { visibleLine } from "../shared/text/visible.ts";
import { COMMAND_GROUPS } from "./commands/table.ts";
import type { Drafts } from "./model/drafts.ts";
import type { FieldOptions } from "./terminal/field.ts";
import { TextField } from "./terminal/field.ts";
import { InputQueue } from "./terminal/input-queue.ts";
import type { Input, Size } from "./terminal/terminal.ts";
import { Terminal } from "./terminal/terminal.ts";
import { Keymap } from "./widgets/keymap.ts";
import type { Screen, Window } from "./widgets/window.ts";
import { Worktrees } from "./worktrees.ts";

/** How long leaving waits for a server that does not answer. */
const LAST_WRITES_MS = 2000;

/** One run of the terminal UI. It owns the terminal, and routes input to the screen that fills it. */
export class TerminalWindow implements Window {
  readonly keymap: Keymap;
  screen: Screen | undefined;
  interrupted = false;
  isEditing = false;
  private terminal!: Terminal;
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
    this.terminal = new Terminal(this.config, {
      draw: (painter, size) => this.screen?.draw(painter, size),
      input: (input) => this.receive(input),
      crash: this.done.reject,
      end: () => this.quit(),
    });
    const start = async (): Promise<void> => {
      await this.terminal.ready;
      await begin(this.worktrees);
      this.startDrawing();
    };
    // Keys that are typed meanwhile wait in the queue.
    this.inputs.push(() => start().catch(this.done.reject));
    try {
      await this.done.promise;
    } finally {
      await this.terminal.close();
      await Promise.race([this.worktrees.close(), delay(LAST_WRITES_MS)]);
    }
  }

  get size(): Size {
    return this.terminal.size;
  }

  show(screen: Screen): void {
    this.screen = screen;
    this.redraw();
  }

  enqueue(work: () => unknown): void {
    this.inputs.push(work);
  }

  redraw(): void {
    this.terminal.redraw();
  }

  afterFrame(work: () => void): void {
    this.terminal.afterFrame(work);
  }

  notify(title: string, text: string): void {
    if (this.config.notifications) this.terminal.renderer.triggerNotification(visibleLine(text), visibleLine(title));
  }

  setTitle(text: string): void {
    this.terminal.setTitle(visibleLine(text));
  }

  field(drafts: Drafts, options: FieldOptions): TextField {
    return new TextField(this.terminal.renderer, drafts, options);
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

  private startDrawing(): void {
    this.terminal.startDrawing();
    this.redraw();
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
