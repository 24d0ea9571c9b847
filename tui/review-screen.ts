import type { Client } from "../shared/client/client.ts";
import type { Config } from "../shared/config/schema.ts";
import { messageOf } from "../shared/errors.ts";
import type { App, OtherWorktrees } from "./commands/app.ts";
import { REVIEW_COMMANDS } from "./commands/table.ts";
import type { Destination } from "./diff/view/viewer.ts";
import { Viewer } from "./diff/view/viewer.ts";
import type { Painter, Size } from "./draw/painter.ts";
import type { Row } from "./draw/text.ts";
import { Frame } from "./frame/frame.ts";
import { Drafts } from "./model/drafts.ts";
import type { Review } from "./model/review.ts";
import { PlanQueue } from "./plan/queue.ts";
import { ServerSync } from "./server-sync.ts";
import type { FieldOptions, TextField } from "./terminal/field.ts";
import type { Overlay } from "./terminal/overlay.ts";
import type { Input } from "./terminal/terminal.ts";
import { isAvailable, type Keymap } from "./widgets/keymap.ts";
import type { Tone, Ui } from "./widgets/ui.ts";
import type { Screen, Window } from "./widgets/window.ts";
/** One worktree's review in the window. It builds the parts, gives each what it needs, and routes input to them. */
export class ReviewScreen implements App, Screen {
  readonly config: Config;
  readonly keymap: Keymap;
  readonly drafts: Drafts;
  readonly viewer: Viewer;
  readonly plans: PlanQueue;
  readonly overlays: Overlay[] = [];
  private readonly frame: Frame;
  private readonly sync: ServerSync;
  private readonly idleListeners: (() => void)[] = [];

  constructor(
    private readonly window: Window,
    readonly worktrees: OtherWorktrees,
    readonly client: Client,
    readonly review: Review,
  ) {
    this.config = window.config;
    this.keymap = window.keymap;
    this.plans = new PlanQueue(this, worktrees.guard);
    this.drafts = new Drafts(client, this.report);
    this.viewer = new Viewer(this);
    this.frame = new Frame(this);
    this.sync = new ServerSync(this);
  }

  /** Lays out the first frame, once the list of files has come. What that can do without is loaded after it. */
  async begin(place: Destination | undefined): Promise<void> {
    this.frame.fit(this.window.size);
    if (place) await this.viewer.goTo(place).catch(this.report);
    else await this.viewer.sync();
    this.afterFrame(() => {
      this.sync.start();
      this.plans.watch();
    });
  }

  /** Returns once the server has the cursor and every draft. */
  async save(): Promise<void> {
    this.sync.sendActivity();
    await Promise.all([this.sync.selectionSent, this.drafts.confirm()]);
  }

  close(overlay: Overlay): void {
    if (!this.overlays.includes(overlay)) return;
    this.overlays.splice(this.overlays.indexOf(overlay), 1);
    overlay.closed?.();
    this.redraw();
  }

  /** Behind the inbox, nothing may open and no agent may move the cursor. */
  get typing(): boolean {
    return this.window.isEditing || this.window.screen !== this || this.overlays.some((overlay) => overlay.typing);
  }

  get isEditing(): boolean {
    return this.window.isEditing;
  }

  get interrupted(): boolean {
    return this.window.interrupted;
  }

  draw(painter: Painter, size: Size): void {
    this.frame.draw(painter, size);
  }

  handle(input: Input): unknown {
    this.dismissSeenDelivery();
    this.frame.message = undefined;
    this.frame.fit(this.window.size);
    this.viewer.acceptCursor();
    this.review.unread.dismiss();
    this.sync.used = true;
    const top = this.overlays.at(-1);
    if ("mouse" in input) return this.frame.mouse(input.mouse);
    if ("paste" in input) return top ? top.paste?.(input.paste) : this.plans.guard.noteStrayText();
    if (!top?.typing) this.plans.noteKey(input.key.name);
    return top ? top.key(input.key) : this.runKey(input.key.name);
  }

  idle(): void {
    for (const listener of this.idleListeners) listener();
    this.sync.sendActivity();
  }

  run(name: string): unknown {
    const command = REVIEW_COMMANDS.find((known) => known.name === name);
    return command && isAvailable(command, this) ? command.run(this) : undefined;
  }

  open(overlay: Overlay): void {
    // Beside a plan that opens by itself, "has the decision" would read as news of that plan.
    this.dismissSeenDelivery();
    this.overlays.push(overlay);
    this.redraw();
  }

  onInputIdle(listener: () => void): void {
    this.idleListeners.push(listener);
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

  field(options: FieldOptions = {}): TextField {
    return this.window.field(this.drafts, options);
  }

  async copy(text: string, what: string): Promise<void> {
    if (await this.window.copy(text)) this.flash(`Copied ${what}.`, "success");
    else this.flash(`Copied ${what}, if this terminal lets programs set the clipboard.`);
  }

  readonly enqueue: Ui["enqueue"] = (work) => this.window.enqueue(work);
  readonly redraw: Ui["redraw"] = () => this.window.redraw();
  readonly afterFrame: Ui["afterFrame"] = (work) => this.window.afterFrame(work);
  readonly notify: Ui["notify"] = (title, text) => this.window.notify(title, text);
  readonly editText: Ui["editText"] = (text, line) => this.window.editText(text, line);
  readonly editFile: Ui["editFile"] = (file, line) => this.window.editFile(file, line);
  readonly switchTheme: Ui["switchTheme"] = () => this.window.switchTheme();
  readonly quit: Ui["quit"] = () => this.worktrees.leaveReview();

  /** A delivery that a message covered has not been seen yet. */
  private dismissSeenDelivery(): void {
    if (!this.frame.message?.text) this.review.agents.dismissDelivered();
  }

  private runKey(name: string): unknown {
    const command = this.keymap.find(REVIEW_COMMANDS, name, this);
    if (command) return command.run(this);
    if ([...name].length === 1) this.plans.guard.noteStrayText();
    const needs = REVIEW_COMMANDS.find((known) => known.needs && this.keymap.keysOf(known).includes(name))?.needs;
    return needs && this.flash(needs);
  }
}
