import type { Painter, Rect } from "../draw/painter.ts";
import type { Key } from "./keys.ts";

/** One entry of the key bar. */
export interface Hint {
  /** As shown: `Enter`, `j/k`. */
  keys: string;
  label: string;
  /** Used instead of `label` where space is tight. */
  short?: string;
  click?: () => unknown;
}

export interface Mouse {
  kind: "press" | "drag" | "wheel-up" | "wheel-down" | "wheel-left" | "wheel-right";
  x: number;
  y: number;
}

/**
 * Something over the review. The topmost gets all input and owns the key bar. A handler may return a promise: later
 * input waits for it, so nothing typed ahead is lost. The screen is redrawn after each, and an error is shown to the person.
 */
export interface Overlay {
  /** `area` is the screen between the header and the key bar. */
  draw(painter: Painter, area: Rect): void;
  key(key: Key): unknown;
  paste?(text: string): unknown;
  /** Gets what no `painter.onClick` area of this overlay took. */
  mouse?(mouse: Mouse): unknown;
  /** The most useful first: those that do not fit are left out, apart from the last. */
  hints(): Hint[];
  /** While true, nothing opens over it and no agent moves the cursor. */
  readonly typing?: boolean;
  /** It covers none of the diff, so what is drawn there counts as shown. */
  readonly leavesDiffInView?: boolean;
  /** Called once it has left the screen. */
  closed?(): void;
}
