import { setTimeout as delay } from "node:timers/promises";
import type { Client } from "../shared/client/client.ts";
import type { Config } from "../shared/config/load.ts";
import { Failure, messageOf } from "../shared/errors.ts";
import type { Scope, Thread } from "../shared/protocol/index.ts";
import { visibleLine } from "../shared/text/visible.ts";
import type { App, Destination, Tone } from "./app.ts";
import { isAvailable, Keymap } from "./commands/keymap.ts";
import { startOverlays } from "./commands/overlays.ts";
import { COMMAND_GROUPS, REVIEW_COMMANDS } from "./commands/table.ts";
import type { Row } from "./draw/text.ts";
import { type Review, sameScope } from "./review/review.ts";
import { Frame } from "./screen/frame.ts";
import { Drafts } from "./shell/drafts.ts";
import { type FieldOptions, TextField } from "./shell/field.ts";
import type { Overlay } from "./shell/overlay.ts";
import { type Input, Terminal } from "./shell/terminal.ts";
import { InputTurns } from "./shell/turns.ts";
import { Live } from "./viewer/live.ts";
import { Viewer } from "./viewer/viewer.ts";

/** How long leaving waits for a server that does not answer. */
const LAST_WRITES_MS = 2000;

/** One run of the terminal UI: it joins the review, the screen and the keyboard. */
export class Session implements App {
  readonly keymap: Keymap;
  readonly drafts: Drafts;
  readonly viewer: Viewer;
  readonly overlays: Overlay[] = [];
  interrupted = false;
  private terminal!: Terminal;
  private editing = false;
  private readonly frame: Frame;
  private readonly live: Live;
  private readonly turns: InputTurns;
  private readonly settledListeners: (() => void)[] = [];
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
    this.turns = new InputTurns({ report: this.report, slow: () => this.showWaiting(), settled: () => this.settled() });
    this.live = new Live(this);
  }

  /** `started` gives the place to begin at, once the list of files has come. */
  async show(started: Promise<Destination | undefined>): Promise<void> {
    this.terminal = new Terminal(this.config, {
      draw: (painter, size) => this.frame.draw(painter, size),
      input: (input) => this.receive(input),
      crash: this.done.reject,
      end: () => this.quit(),
    });
    // Keys that are typed meanwhile wait their turn.
    this.turns.take(() => this.begin(started).catch(this.done.reject));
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

  onSettled(listener: () => void): void {
    this.settledListeners.push(listener);
  }

  inTurn(work: () => unknown): void {
    this.turns.take(work);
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

  goTo(destination: Destination): Promise<void> {
    return this.viewer.goTo(destination);
  }

  async goToThread(thread: Thread): Promise<void> {
    if (thread.pinned && !sameScope(thread.scope, this.review.scope)) await this.setScope(thread.scope);
    if (await this.viewer.goToCard(thread.path, thread.id)) return;
    this.flash("This scope does not hold that comment's code.", "warning");
  }

  setScope(scope: Scope): Promise<void> {
    return this.viewer.setScope(scope);
  }

  quit(): void {
    this.turns.stop();
    this.live.tell();
    void Promise.race([this.live.lastWords, delay(LAST_WRITES_MS)]).then(() => this.done.resolve());
  }

  private async begin(started: Promise<Destination | undefined>): Promise<void> {
    const { terminal } = this;
    // A server that is only starting leaves time for a frame, which also warms up the drawing.
    if (!this.client.welcome) terminal.startDrawing();
    const [resumed] = await Promise.all([started, terminal.ready]);
    this.frame.fit(terminal.size);
    if (resumed) await this.goTo(resumed).catch(this.report);
    else await this.viewer.sync();
    terminal.startDrawing();
    terminal.afterFrame(() => {
      this.live.start();
      startOverlays(this);
    });
  }

  private showWaiting(): void {
    this.terminal.startDrawing();
    this.redraw();
  }

  private async inEditor<T>(work: (editor: typeof import("./shell/editor.ts")) => Promise<T>): Promise<T> {
    this.editing = true;
    this.live.tellTyping();
    try {
      return await work(await import("./shell/editor.ts"));
    } finally {
      this.editing = false;
    }
  }

  private receive(input: Input): void {
    const name = "key" in input ? input.key.name : undefined;
    if (name === "ctrl+c") this.quit();
    if (name === "escape") this.interrupted = true;
    this.turns.take(() => {
      if (name === "escape") this.interrupted = false;
      if (name === "ctrl+z") return this.terminal.stopJob();
      this.frame.message = undefined;
      this.frame.fit(this.terminal.size);
      this.viewer.settle();
      this.live.used = true;
      return this.handle(input);
    });
  }

  private handle(input: Input): unknown {
    const top = this.overlays.at(-1);
    if ("mouse" in input) return this.frame.mouse(input.mouse);
    if ("paste" in input) return top?.paste?.(input.paste);
    if (top) return top.key(input.key);
    const { name } = input.key;
    const command = this.keymap.find(REVIEW_COMMANDS, name, this);
    if (command) return command.run(this);
    const needs = REVIEW_COMMANDS.find((known) => known.needs && this.keymap.keysOf(known).includes(name))?.needs;
    return needs && this.flash(needs);
  }

  private settled(): void {
    for (const listener of this.settledListeners) listener();
    this.redraw();
    this.live.tell();
  }
}
