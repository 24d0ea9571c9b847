import type { Client } from "../shared/client/client.ts";
import type { Config } from "../shared/config/load.ts";
import type { Scope, Side, Thread } from "../shared/protocol/index.ts";
import type { Keymap } from "./commands/keymap.ts";
import type { Row } from "./draw/text.ts";
import type { Review } from "./review/review.ts";
import type { Drafts } from "./shell/drafts.ts";
import type { FieldOptions, TextField } from "./shell/field.ts";
import type { Overlay } from "./shell/overlay.ts";
import type { Viewer } from "./viewer/viewer.ts";

export type Tone = "info" | "success" | "warning" | "error";

export interface Destination {
  path: string;
  line?: number;
  side?: Side;
  block?: number;
}

/** What commands and overlays work with. */
export interface App {
  readonly client: Client;
  readonly config: Config;
  readonly keymap: Keymap;
  readonly drafts: Drafts;
  /** `scope`, `snapshot`, `threads` and `coverage`, kept current. */
  readonly review: Review;
  readonly viewer: Viewer;
  /** Bottom first. */
  readonly overlays: readonly Overlay[];
  /** The person is typing, here or in their editor. */
  readonly typing: boolean;
  /** Esc was pressed while a command runs. One that may take long looks at this. */
  readonly interrupted: boolean;

  /** Runs a command of the review by its name, if it is available. */
  run(name: string): unknown;
  open(overlay: Overlay): void;
  close(overlay: Overlay): void;
  /** Calls back whenever all input so far has been handled: the moment to open something that waited for typing to end. */
  onSettled(listener: () => void): void;
  /** Runs work once the input received so far has been handled, and before any that comes later. */
  inTurn(work: () => unknown): void;
  /** Needed only after a change that no input caused. */
  redraw(): void;
  /** For work that should not hold up the next frame. */
  afterFrame(work: () => void): void;
  /** A message in the footer, until the next key. */
  readonly flash: (text: string, tone?: Tone) => void;
  /** Takes a message away, if it is still the one in the footer. */
  retract(text: string): void;
  /** Shows a failure to the person: `promise.catch(app.report)`. */
  readonly report: (error: unknown) => void;
  /** Puts a row in the header under a name, or takes it away. */
  badge(name: string, row: Row | undefined): void;
  /** A desktop notification through the terminal, if the configuration allows it. */
  notify(title: string, text: string): void;
  field(options?: FieldOptions): TextField;
  /** Suspends the screen for $EDITOR, and returns the saved text. It fails if the editor does. */
  editText(text: string, line?: number): Promise<string>;
  editFile(file: string, line?: number): Promise<void>;
  /** Hands text to the terminal's clipboard, and says so. */
  copy(text: string, what: string): void;
  switchTheme(): void;

  /** Shows a file, also one without changes. */
  goTo(destination: Destination): Promise<void>;
  goToThread(thread: Thread): Promise<void>;
  /** Fails, and changes nothing, if the server refuses the scope. */
  setScope(scope: Scope): Promise<void>;
  quit(): void;
}
