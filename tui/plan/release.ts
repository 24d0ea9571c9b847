import type { Painter, Rect } from "../draw/painter.ts";
import { span } from "../draw/text.ts";
import type { Overlay } from "../terminal/overlay.ts";
import type { PlanHost } from "./host.ts";

/** A key that nothing follows for this long was not the first letter of a word. */
const ALONE_MS = 700;

/**
 * Releases the gate, unless the key for that was part of some text. After typing, or with a plan still undecided, only
 * the confirming key does it. Otherwise a moment without keys does too.
 */
export function askToRelease(host: PlanHost): void {
  const { plans, keymap } = host;
  const doubt = plans.waiting.length
    ? "A plan is still waiting."
    : plans.guard.hasJustTypedStrayText
      ? "You have been typing."
      : "";
  const confirm = keymap.press("plan-confirm");
  const question = doubt
    ? `${doubt} ${confirm} allows edits by ${plans.heldAgents} without an approval.`
    : `Releasing ${plans.heldAgents} in a moment…`;
  const release = (): unknown => {
    if (!host.overlays.includes(overlay)) return undefined;
    host.close(overlay);
    return plans.release();
  };
  const cancel = (): void => {
    host.close(overlay);
    host.flash("Nothing was released.");
  };
  const overlay: Overlay = {
    typing: true,
    draw(painter: Painter, { x, y, width, height }: Rect) {
      painter.row(x, y + height - 1, width, [span(` ${question}`, { fg: "warning", bold: true })], "raised");
    },
    key({ name }) {
      if (keymap.isKeyOf("plan-confirm", name)) return release();
      if (name !== "escape") plans.guard.noteStrayText();
      return cancel();
    },
    paste: cancel,
    hints: () => [
      ...(doubt ? [{ keys: confirm, label: "release" }] : []),
      { keys: doubt ? "Esc" : "Any key", label: "cancel" },
    ],
  };
  host.open(overlay);
  if (!doubt) setTimeout(() => host.enqueue(release), ALONE_MS).unref();
}
