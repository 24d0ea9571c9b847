import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { type Browser, chromium, type Locator, type Page } from "playwright-core";
import { dial } from "../../../shared/client/socket.ts";
import { afterRun, afterTest } from "../../support/cleanup.ts";
import type { Repo } from "../../support/repo.ts";
import { until } from "../../support/wait.ts";
import { CodeServer } from "./code-server.ts";

const LAPTOP = { width: 1366, height: 768 };
const PATIENCE_MS = 45_000;
const ATTEMPT_MS = 3000;
const MOST_VISITS = 30;
const OFFLINE = [
  "--disable-gpu",
  "--disable-quic",
  "--disable-background-networking",
  "--disable-component-update",
  "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
];

type ViewName = "Changes" | "Threads" | "Plans" | "Inbox";

interface Options {
  settings?: Record<string, unknown>;
  /** Left out: every workspace is trusted. */
  askForTrust?: boolean;
  /** More variables for VS Code and its extensions. */
  env?: Record<string, string>;
}

let sharedBrowser: Promise<Browser> | undefined;
let sharedServer: ReturnType<typeof startServer> | undefined;

function launchBrowser(): Promise<Browser> {
  const launching = chromium.launch({ executablePath: Bun.which("chromium"), args: OFFLINE, timeout: PATIENCE_MS });
  afterRun(async () => (await launching).close());
  return launching;
}

async function startServer(repo: Repo, { askForTrust = false, env }: Options = {}) {
  const server = new CodeServer(askForTrust || env ? afterTest : afterRun, env);
  return { server, address: await server.start(repo, askForTrust) };
}

/** Editors draw a space as a no-break space. */
const asLine = (text: string) => new RegExp(`^\\s*${RegExp.escape(text).replaceAll("\\x20", "\\s")}\\s*$`);

function clickIfShown(element: HTMLElement): boolean {
  const isShown = element.checkVisibility();
  if (isShown) element.click();
  return isShown;
}

/** The packaged extension in real VS Code, driven with a mouse and a keyboard. */
export class Workbench {
  private constructor(
    readonly page: Page,
    readonly server: CodeServer,
    private readonly address: string,
  ) {}

  /** A window that has opened no folder yet. Tests share the browser and the server, but no storage or extension host. */
  static async start(repo: Repo, { settings, ...own }: Options = {}): Promise<Workbench> {
    sharedBrowser ??= launchBrowser();
    const needsOwnServer = own.askForTrust || own.env;
    if (!needsOwnServer) sharedServer ??= startServer(repo);
    const { server, address } = await (needsOwnServer ? startServer(repo, own) : sharedServer);
    server.serve(repo, settings);
    const page = await (await sharedBrowser).newPage({ viewport: LAPTOP });
    page.setDefaultTimeout(PATIENCE_MS);
    page.on("dialog", (dialog) => dialog.accept());
    const workbench = new Workbench(page, server, address);
    afterTest(async () => {
      await workbench.screenshot(`last-${Date.now()}`).catch(console.error);
      // Leaving the page ends its extension host, which would otherwise start the review's server again.
      await page.goto("about:blank").finally(() => page.context().close());
    });
    return workbench;
  }

  static async open(repo: Repo, options?: Options): Promise<Workbench> {
    const workbench = await Workbench.start(repo, options);
    await workbench.visit({ folder: repo.root });
    await workbench.status(/Review|comment/).waitFor();
    return workbench;
  }

  /** On the web, VS Code often opens a workspace file without its folders, and stays so. Then it is opened again. */
  async visit(what: { folder: string } | { workspace: string }): Promise<void> {
    const folder = this.page.locator(".explorer-item").first();
    const noFolder = this.page.getByText("You have not yet added a folder");
    for (let visits = 0; visits < MOST_VISITS; visits++) {
      await this.page.goto(`${this.address}/?${new URLSearchParams(what)}`);
      await this.page.locator(".activitybar [aria-label^=Lookover]").first().waitFor();
      if ("folder" in what) return;
      await folder.or(noFolder).first().waitFor();
      if (await folder.isVisible()) return;
    }
    throw new Error("VS Code never showed the workspace's folders");
  }

  /** Only with LOOKOVER_SCREENSHOTS, which names a folder. */
  async screenshot(name: string): Promise<void> {
    const folder = process.env.LOOKOVER_SCREENSHOTS;
    if (!folder) return;
    mkdirSync(folder, { recursive: true });
    await this.page.screenshot({ path: join(folder, `${name}.png`) });
  }

  until<T>(check: () => T | Promise<T>) {
    return until(check, undefined, PATIENCE_MS);
  }

  /** Kills the review's server, and waits until the editor is connected to a new one. Nothing here starts that one. */
  async surviveKill(repo: Repo): Promise<void> {
    await repo.killServer();
    (await this.until(() => dial(repo.places))).destroy();
    const onlooker = repo.client();
    await this.until(async () => (await onlooker.request("view/surfaces", {})).length > 0);
    onlooker.close();
    await this.status(/Review$|comment/).waitFor();
    await this.row("Changes", "Not connected").waitFor({ state: "detached" });
  }

  /** The palette lists only the commands that were there when it opened, and closes if something takes the focus. */
  async command(title: string): Promise<void> {
    const input = this.page.locator(".quick-input-box input");
    await this.until(async () => {
      if (await input.isVisible()) await input.press("Escape", { timeout: ATTEMPT_MS });
      await this.page.keyboard.press("F1");
      await input.fill(`>${title}`, { timeout: ATTEMPT_MS });
      await this.choice(title).hover({ timeout: ATTEMPT_MS });
      // One step in the page: the palette cannot close midway, and a slow click is never made twice.
      return this.choice(title).evaluate(clickIfShown, undefined, { timeout: ATTEMPT_MS });
    });
  }

  choice(text: string | RegExp): Locator {
    return this.page.locator(".quick-input-list .monaco-list-row:visible", { hasText: text }).first();
  }

  async answer(title: string, text: string): Promise<void> {
    await this.page.locator(".quick-input-title", { hasText: title }).waitFor();
    await this.page.locator(".quick-input-box input").fill(text);
    await this.page.keyboard.press("Enter");
  }

  status(text: string | RegExp): Locator {
    return this.page.locator(".statusbar-item[id^=lookover]:not([id$=delivery]):visible", { hasText: text });
  }

  delivery(text: string): Locator {
    return this.page.locator(".statusbar-item[id^=lookover][id$=delivery]:visible", { hasText: text });
  }

  toast(text: string | RegExp): Locator {
    return this.page.locator(".notification-toast", { hasText: text }).first();
  }

  tab(text: string | RegExp): Locator {
    return this.page.locator(".tabs-container .tab", { hasText: text });
  }

  view(name: ViewName): Locator {
    return this.page.locator(".sidebar .pane", { has: this.page.locator(".pane-header .title", { hasText: name }) });
  }

  row(view: ViewName, text: string | RegExp): Locator {
    return this.view(view).locator(".monaco-list-row", { hasText: text });
  }

  editor(side: "old" | "new" | "plain" = "new"): Locator {
    const selector = { old: ".editor.original", new: ".editor.modified", plain: ".editor-instance" }[side];
    return this.page.locator(`.editor-group-container ${selector} > .monaco-editor:visible`);
  }

  line(text: string, editor = this.editor()): Locator {
    return editor.locator(".lines-content > .view-lines > .view-line", { hasText: asLine(text) }).first();
  }

  /** In an inline diff. */
  removedLine(text: string): Locator {
    return this.editor().locator(".line-delete .view-line", { hasText: asLine(text) });
  }

  thread(text: string | RegExp, within: Locator | Page = this.page): Locator {
    return within.locator(".review-widget:visible", { hasText: text });
  }

  /** An editor draws only what is in view, so this scrolls down from the top until that is, with some room below it. */
  async scrollTo(target: Locator, editor = this.editor()): Promise<void> {
    let scrolls = 0;
    await this.until(async () => {
      const frame = await editor.boundingBox({ timeout: ATTEMPT_MS });
      const at = (await target.isVisible()) && (await target.boundingBox({ timeout: ATTEMPT_MS }));
      if (at && at.y >= frame.y && at.y + at.height < frame.y + frame.height - 30) return true;
      await this.page.mouse.move(frame.x + 8, frame.y + 40);
      const turn = scrolls++ % 40;
      await this.page.mouse.wheel(0, turn < 15 ? -120 : 120);
      await this.page.evaluate(() => new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn))));
    });
  }

  async clickLine(text: string, editor = this.editor()): Promise<void> {
    await this.scrollTo(this.line(text, editor), editor);
    await this.line(text, editor).click({ position: { x: 5, y: 8 } });
  }

  /** Presses the gutter's + beside a line. Threads push lines down late, so it first waits for the two to be level. */
  private async pressPlus(text: string, editor: Locator): Promise<void> {
    const line = this.line(text, editor);
    const plus = editor.locator(".comment-range-glyph:is(.line-hover, .multiline-add)").last();
    const box = await this.until(async () => {
      await this.scrollTo(line, editor);
      // VS Code draws the + when the mouse comes to another line, and not if it was there before comments were offered.
      await this.page.mouse.move(0, 0);
      await line.hover({ position: { x: 5, y: 8 }, timeout: ATTEMPT_MS });
      const [at, beside] = [await plus.boundingBox({ timeout: 500 }), await line.boundingBox()];
      return Math.abs(at.y - beside.y) < 2 && at;
    });
    await this.page.mouse.click(box.x + 2, box.y + box.height / 2);
  }

  newBox(editor = this.editor()): Locator {
    return this.thread(/Start discussion|New comment on/, editor).filter({ hasNotText: "not posted" });
  }

  /** The comment box that has the keyboard. */
  get focusedBox(): Locator {
    return this.page.locator(".review-widget .monaco-editor.focused");
  }

  /** A click that comes as the thread is drawn again is repeated. */
  async startReply(thread: Locator, editor = this.editor()): Promise<void> {
    await this.until(async () => {
      const button = thread.locator(".review-thread-reply-button");
      const box = thread.locator(".comment-form.expand .monaco-editor");
      if (!(await thread.locator(".monaco-editor.focused").isVisible())) {
        const target = (await box.isVisible()) ? box : button;
        await this.scrollTo(target, editor);
        await target.click({ timeout: ATTEMPT_MS });
      }
      await thread.locator(".monaco-editor.focused").waitFor({ timeout: ATTEMPT_MS });
      return true;
    });
  }

  /** Closes the chat, which at this width lets a diff go side by side. */
  async makeRoom(): Promise<void> {
    await this.page.keyboard.press("Control+Alt+b");
    await this.page.locator(".monaco-diff-editor.side-by-side").waitFor();
  }

  /** VS Code opens its Comments panel at the first thread. */
  async closePanel(): Promise<void> {
    await this.page.locator(".comments-panel").waitFor();
    await this.page
      .locator(".part.panel")
      .getByRole("button", { name: /^Hide Panel/ })
      .click();
  }

  /** By VS Code's own command. The browser's reload gives it no time to store its tabs. */
  async reload(meanwhile = () => {}): Promise<void> {
    await Promise.all([this.page.waitForEvent("load"), this.command("Developer: Reload Window")]);
    meanwhile();
    await this.status(/Review|comment/).waitFor();
  }

  /** VS Code can drop a press that comes as it reads the file again, so one that opens no box is repeated. */
  async startComment(text: string, editor = this.editor()): Promise<Locator> {
    const widget = this.newBox(editor);
    await this.until(async () => {
      if (!(await widget.isVisible())) await this.pressPlus(text, editor);
      await widget.waitFor({ timeout: 4 * ATTEMPT_MS });
      return true;
    });
    await widget.locator(".comment-form .monaco-editor.focused").waitFor();
    return widget;
  }

  /** A button's name may end in its key, as in "Reply (Ctrl+Enter)". */
  async press(within: Locator, label: string, timeout = PATIENCE_MS): Promise<void> {
    const name = new RegExp(`^${RegExp.escape(label)}( \\(.*\\))?$`);
    await within.getByRole("button", { name }).first().click({ timeout });
  }

  /** A comment's buttons show only under the mouse, and a redraw can take the comment from under it. */
  async pressOnComment(thread: Locator, label: string): Promise<void> {
    await this.until(async () => {
      await thread.locator(".review-comment").hover({ timeout: ATTEMPT_MS });
      await this.press(thread, label, ATTEMPT_MS);
      return true;
    });
  }

  /** For a long text, which an editor would otherwise take in a key at a time. */
  async paste(text: string): Promise<void> {
    await this.page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
    await this.page.evaluate((copied) => navigator.clipboard.writeText(copied), text);
    await this.page.keyboard.press("Control+v");
  }

  async comment(lineText: string, body: string, editor = this.editor()): Promise<void> {
    const widget = await this.startComment(lineText, editor);
    await this.page.keyboard.insertText(body);
    await this.page.keyboard.press("Control+Enter");
    await widget.waitFor({ state: "hidden" });
  }

  /** Waits until a thread's widget is drawn right under a line. */
  async threadIsUnder(text: string, lineText: string, editor = this.editor()): Promise<void> {
    await this.until(async () => {
      await this.scrollTo(this.line(lineText, editor), editor);
      const widget = await this.thread(text, editor).boundingBox({ timeout: ATTEMPT_MS });
      const line = await this.line(lineText, editor).boundingBox({ timeout: ATTEMPT_MS });
      const gap = widget.y - (line.y + line.height);
      return gap >= -1 && gap < line.height;
    });
  }

  get plan(): Locator {
    return this.page.frameLocator("iframe.webview.ready[src*=lookover]").frameLocator("#active-frame").locator("html");
  }

  /** Clicks into the plan with that title, and waits for the moment in which it ignores keys to pass. */
  async enterPlan(title: string): Promise<void> {
    await this.tab(title).waitFor();
    await this.plan.locator("header", { hasText: title }).click();
    await this.until(() =>
      this.plan.evaluate(
        ({ dataset }) => document.hasFocus() && dataset.keys === "live" && dataset.decisions === "live",
      ),
    );
  }
}
