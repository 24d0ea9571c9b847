import type { Client } from "../shared/client/client.ts";
import type { Config } from "../shared/config/load.ts";
import { messageOf } from "../shared/errors.ts";
import type { Scope } from "../shared/protocol/index.ts";
import type { App } from "./app.ts";
import { Keymap } from "./commands/keymap.ts";
import { COMMAND_GROUPS, REVIEW_COMMANDS } from "./commands/table.ts";
import { type Row, span } from "./draw/text.ts";
import { Review } from "./review/review.ts";
import { Drafts } from "./shell/drafts.ts";
import { TextField } from "./shell/field.ts";
import type { Overlay } from "./shell/overlay.ts";
import { Terminal } from "./shell/terminal.ts";

export interface TerminalOptions {
  /** A terminal surface's client. It is connecting already, so the server starts while this module loads. */
  client: Client;
  scope: Scope;
  config: Config;
}

/** Shows the review until the person leaves, and restores the terminal. */
export async function runTerminal({ client, scope, config }: TerminalOptions): Promise<void> {
  const keymap = new Keymap(COMMAND_GROUPS, config.keys);
  const done = Promise.withResolvers<void>();
  const overlays: Overlay[] = [];
  const badges = new Map<string, Row>();
  const settled: (() => void)[] = [];
  let message = "";
  let queue = Promise.resolve();
  const terminal: Terminal = await Terminal.open(config, {
    crash: done.reject,
    draw(painter) {
      const { width, height } = terminal.renderer;
      painter.fill({ x: 0, y: 0, width, height }, "background");
      painter.row(0, 0, width, [span("lookover "), ...[...badges.values()].flat()], "bar");
      for (const overlay of overlays) overlay.draw(painter, { x: 0, y: 1, width, height: height - 3 });
      const hints = overlays.at(-1)?.hints() ?? keymap.hints(REVIEW_COMMANDS, app);
      painter.row(0, height - 2, width, [span(hints.map((hint) => `${hint.keys} ${hint.label}`).join("  "))], "bar");
      painter.row(0, height - 1, width, [span(message)], "panel");
    },
    input(input) {
      queue = queue
        .then(async () => {
          const top = overlays.at(-1);
          if ("paste" in input) await top?.paste?.(input.paste);
          else if ("mouse" in input) await top?.mouse?.(input.mouse);
          else await (top ? top.key(input.key) : keymap.find(REVIEW_COMMANDS, input.key.name, app)?.run(app));
          for (const listener of settled) listener();
        })
        .catch(report)
        .then(app.redraw);
    },
  });
  const report = (error: unknown): void => app.flash(messageOf(error));
  const app: App = {
    client,
    config,
    keymap,
    overlays,
    report,
    drafts: new Drafts(client, report),
    review: new Review(scope),
    get typing() {
      return overlays.some((overlay) => overlay.typing);
    },
    open(overlay) {
      overlays.push(overlay);
      app.redraw();
    },
    close(overlay) {
      if (!overlays.includes(overlay)) return;
      overlays.splice(overlays.indexOf(overlay), 1);
      overlay.closed?.();
      app.redraw();
    },
    onSettled: (listener) => settled.push(listener),
    redraw: () => terminal.renderer.requestRender(),
    flash(text) {
      message = text;
      app.redraw();
    },
    badge(name, row) {
      badges.set(name, row ?? []);
      app.redraw();
    },
    notify: (title, text) => terminal.renderer.triggerNotification(text, title),
    field: (options = {}) => new TextField(terminal.renderer, app.drafts, options),
    editText: async (text, line) => (await import("./shell/editor.ts")).editText(terminal, text, line),
    goTo: async ({ path }) => app.flash(path),
    goToThread: async ({ path }) => app.flash(path),
    async setScope(next) {
      app.review.snapshot = await client.request("review/snapshot", { scope: next });
      app.review.scope = next;
    },
    quit: done.resolve,
  };
  app.setScope(scope).catch(report);
  await done.promise.finally(() => terminal.close());
}
