import type { Config } from "../../shared/config/load.ts";
import type { Row } from "../draw/text.ts";
import type { Color } from "../draw/theme.ts";
import type { FieldOptions, TextField } from "../terminal/field.ts";
import type { Overlay } from "../terminal/overlay.ts";
import type { Keymap } from "./keymap.ts";

export type Tone = "info" | "success" | "warning" | "error";
export const TONE_COLORS: Record<Tone, Color> = {
  info: "text",
  success: "success",
  warning: "warning",
  error: "danger",
};

/** What a dialog needs to open, take keys and text, and close. */
export type DialogHost = Pick<Ui, "keymap" | "open" | "close" | "field">;

/** The services of the terminal window. It knows nothing of a review; each part picks the members that it uses. */
export interface Ui {
  readonly config: Config;
  readonly keymap: Keymap;
  /** Bottom first. */
  readonly overlays: readonly Overlay[];
  /** The person is typing, here or in their editor. */
  readonly typing: boolean;
  /** The person's own editor has the terminal. */
  readonly isEditing: boolean;
  /** Esc was pressed while a command runs. A slow command checks this, and stops. */
  readonly interrupted: boolean;

  /** Runs a command of the review by its name, if it is available. */
  run(name: string): unknown;
  open(overlay: Overlay): void;
  close(overlay: Overlay): void;
  /** Calls back whenever all input so far has been handled: the moment to open something that waited for typing to end. */
  onInputIdle(listener: () => void): void;
  /** Runs work once the input received so far has been handled, and before any that comes later. */
  enqueue(work: () => unknown): void;
  /** Input redraws by itself. Call this after any other change. */
  redraw(): void;
  /** For work that should not hold up the next frame. */
  afterFrame(work: () => void): void;
  /** A message in the footer, until the next key. */
  readonly flash: (text: string, tone?: Tone) => void;
  /** Takes a message away, if it is still the one in the footer. */
  retract(text: string): void;
  /** Shows a failure to the person: `promise.catch(app.report)`. */
  readonly report: (error: unknown) => void;
  /** Shows a row in the header, or with none removes it. A click on it runs the command called `name`, if there is one. */
  badge(name: string, row: Row | undefined): void;
  /** A desktop notification through the terminal, if the configuration allows it. */
  notify(title: string, text: string): void;
  field(options?: FieldOptions): TextField;
  /** Suspends the screen for $EDITOR, and returns the saved text. It fails if the editor does. */
  editText(text: string, line?: number): Promise<string>;
  editFile(file: string, line?: number): Promise<void>;
  /** Hands text to the terminal's clipboard, and says so. */
  copy(text: string, what: string): Promise<void>;
  switchTheme(): void;
  quit(): void;
}
