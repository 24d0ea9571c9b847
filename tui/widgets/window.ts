import type { Painter, Size } from "../draw/painter.ts";
import type { Drafts } from "../model/drafts.ts";
import type { FieldOptions, TextField } from "../terminal/field.ts";
import type { Input } from "../terminal/terminal.ts";
import type { Tone, Ui } from "./ui.ts";
/** What fills the window: one worktree's review, or the inbox. */
export interface Screen {
  draw(painter: Painter, size: Size): void;
  /** Later input waits for a promise that is returned. */
  handle(input: Input): unknown;
  /** All input so far has been handled. */
  idle?(): void;
  readonly flash: (text: string, tone?: Tone) => void;
}

/** What every screen gets of the terminal window. */
export interface Window
  extends Pick<Ui, "config" | "keymap" | "interrupted" | "enqueue" | "redraw" | "afterFrame" | "notify">,
    Pick<Ui, "isEditing" | "editText" | "editFile" | "switchTheme" | "quit"> {
  readonly size: Size;
  readonly screen: Screen | undefined;
  show(screen: Screen): void;
  field(drafts: Drafts, options: FieldOptions): TextField;
  /** Fails if no clipboard took the text. Returns false if that cannot be told. */
  copy(text: string): Promise<boolean>;
  setTitle(text: string): void;
}
