import { setTimeout as delay } from "node:timers/promises";
import type { Client } from "../shared/client/client.ts";
import type { Config } from "../shared/config/load.ts";
import { Failure, messageOf } from "../shared/errors.ts";
import { visibleLine } from "../shared/text/visible.ts";
import type { App } from "./commands/app.ts";
import { COMMAND_GROUPS, REVIEW_COMMANDS } from "./commands/table.ts";
import { type Destination, Viewer } from "./diff/view/viewer.ts";
import type { Row } from "./draw/text.ts";
import { Frame } from "./frame/frame.ts";
import { Drafts } from "./model/drafts.ts";
import type { Review } from "./model/review.ts";
import { PlanQueue } from "./plan/queue.ts";
import { ServerSync } from "./server-sync.ts";
import { type FieldOptions, TextField } from "./terminal/field.ts";
import { InputQueue } from "./terminal/input-queue.ts";
import type { Overlay } from "./terminal/overlay.ts";
import { type Input, Terminal } from "./terminal/terminal.ts";
import { isAvailable, Keymap } from "./widgets/keymap.ts";
import type { Tone } from "./widgets/ui.ts";

/** How long leaving waits for a server that does not answer. */
const LAST_WRITES_MS = 2000;

/** One run of the terminal UI. It builds the parts, gives each what it needs, and routes input to them. */
export class TerminalApp implements App {
  readonly keymap: Keymap;
  readonly drafts: Drafts;
  readonly viewer: Viewer;
  readonly plans = new PlanQueue(this);
  readonly overlays: Overlay[] = [];
  interrupted = false;
  private terminal!: Terminal;
  private editing = false;
  private readonly frame: Frame;
  private readonly sync: ServerSync;
  private readonly inputs: InputQueue;
  private readonly idleListeners: (() => void)[] = [];
  private readonly done = Promise.withResolvers<void>();

  constructor(
    readonly client: Client,
    readonly config: Config,
    readonly review: Review,
  ) {
    this.keymap = new Keymap(COMMAND_GROUPS, config.keys);
    this.drafts = new Drafts(client, this.report);
    this.viewer = new Viewer(this);
    this.frame = new Frame(this);
    this.inputs = new InputQueue({ report: this.report, slow: () => this.showWaiting(), idle: () => this.idle() });
    this.sync = new ServerSync(this);
  }

  /** `started` gives the place to begin at, once the list of files has come. */
  async show(started: Promise<Destination | undefined>): Promise<void> {
    this.terminal = new Terminal(this.config, {
      draw: (painter, size) => this.frame.draw(painter, size),
      input: (input) => this.receive(input),
      crash: this.done.reject,
      end: () => this.quit(),
    });
    // Keys that are typed meanwhile wait in the queue.
    this.inputs.push(() => this.begin(started).catch(this.done.reject));
    try {
      await this.done.promise;
    } finally {
      await this.terminal.close();
      await Promise.race([this.drafts.confirm(), delay(LAST_WRITES_MS)]);
    }
  }

  get typing(): boolean {
    return this.editing || this.overlays.some((overlay) => overlay.typing);
  }

  run(name: string): unknown {
    const command = REVIEW_COMMANDS.find((known) => known.name === name);
    return command && isAvailable(command, this) ? command.run(this) : undefined;
  }

  open(overlay: Overlay): void {
    this.overlays.push(overlay);
    this.redraw();
  }

  close(overlay: Overlay): void {
    if (!this.overlays.includes(overlay)) return;
    this.overlays.splice(this.overlays.indexOf(overlay), 1);
    overlay.closed?.();
    this.redraw();
  }

  onInputIdle(listener: () => void): void {
    this.idleListeners.push(listener);
  }

  enqueue(work: () => unknown): void {
    this.inputs.push(work);
  }

  redraw(): void {
    this.terminal?.redraw();
  }

  afterFrame(work: () => void): void {
    this.terminal.afterFrame(work);
  }

  readonly flash = (text: string, tone: Tone = "info"): void => {
    this.frame.message = { text, tone };
    this.redraw();
  };

  retract(text: string): void {
    if (this.frame.message?.text === text) this.flash("");
  }

  readonly report = (error: unknown): void => this.flash(messageOf(error), "error");

  badge(name: string, row: Row | undefined): void {
    if (row) this.frame.badges.set(name, row);
    else this.frame.badges.delete(name);
    this.redraw();
  }

  notify(title: string, text: string): void {
    if (this.config.notifications) this.terminal?.renderer.triggerNotification(visibleLine(text), visibleLine(title));
  }

  field(options: FieldOptions = {}): TextField {
    return new TextField(this.terminal.renderer, this.drafts, options);
  }

  editText(text: string, line?: number): Promise<string> {
    return this.inEditor((editor) => editor.editText(this.terminal, text, line));
  }

  editFile(file: string, line?: number): Promise<void> {
    return this.inEditor((editor) => editor.openInEditor(this.terminal, file, line));
  }

  copy(text: string, what: string): void {
    if (this.terminal.renderer.copyToClipboardOSC52(text)) this.flash(`Copied ${what}.`, "success");
    else throw new Failure("unavailable", "this terminal takes no text for the clipboard; `lookover export` prints it");
  }

  switchTheme(): void {
    this.terminal.chosenTheme = this.terminal.theme === "dark" ? "light" : "dark";
  }

  quit(): void {
    this.inputs.stop();
    this.sync.sendActivity();
    void Promise.race([this.sync.selectionSent, delay(LAST_WRITES_MS)]).then(() => this.done.resolve());
  }

  private async begin(started: Promise<Destination | undefined>): Promise<void> {
    const { terminal } = this;
    // While a new server starts there is time to draw an empty frame, which makes the first real one quicker.
    if (!this.client.welcome) terminal.startDrawing();
    const [resumed] = await Promise.all([started, terminal.ready]);
    this.frame.fit(terminal.size);
    if (resumed) await this.viewer.goTo(resumed).catch(this.report);
    else await this.viewer.sync();
    terminal.startDrawing();
    terminal.afterFrame(() => {
      this.sync.start();
      this.plans.watch();
    });
  }

  private showWaiting(): void {
    this.terminal.startDrawing();
    this.redraw();
  }

  private async inEditor<T>(work: (editor: typeof import("./terminal/editor.ts")) => Promise<T>): Promise<T> {
    this.editing = true;
    this.sync.sendTyping();
    try {
      return await work(await import("./terminal/editor.ts"));
    } finally {
      this.editing = false;
    }
  }

  private receive(input: Input): void {
    const name = "key" in input ? input.key.name : undefined;
    if (name === "ctrl+c") this.quit();
    if (name === "escape") this.interrupted = true;
    this.inputs.push(() => {
      if (name === "escape") this.interrupted = false;
      if (name === "ctrl+z") return this.terminal.stopJob();
      // A delivery that a message covered has not been seen yet.
      if (!this.frame.message?.text) this.review.agents.dismissDelivered();
      this.frame.message = undefined;
      this.frame.fit(this.terminal.size);
      this.viewer.acceptCursor();
      this.sync.used = true;
      return this.handle(input);
    });
  }

  private handle(input: Input): unknown {
    const top = this.overlays.at(-1);
    if ("mouse" in input) return this.frame.mouse(input.mouse);
    if ("paste" in input) return top ? top.paste?.(input.paste) : this.plans.guard.noteStrayText();
    if (top) return top.key(input.key);
    const { name } = input.key;
    const command = this.keymap.find(REVIEW_COMMANDS, name, this);
    if (command) return command.run(this);
    if ([...name].length === 1) this.plans.guard.noteStrayText();
    const needs = REVIEW_COMMANDS.find((known) => known.needs && this.keymap.keysOf(known).includes(name))?.needs;
    return needs && this.flash(needs);
  }

  private idle(): void {
    for (const listener of this.idleListeners) listener();
    this.redraw();
    this.sync.sendActivity();
  }
}
