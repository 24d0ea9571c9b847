import { Signal } from "../signal.ts";
import type { OpenBuffer } from "./buffers.ts";
import { savedWords, wordsOf } from "./documents.ts";
import type { Editor } from "./editor.ts";

const QUIET_MS = 1500;
const CHOOSING_MS = 10_000;
/** Someone who has left text unsaved may only be thinking. */
const THINKING_MS = 120_000;

/** Judges whether the person is typing. LSP has no word for it, so this goes by the changes to their buffers. */
export class Typing {
  readonly stopped = new Signal();
  private timer: Timer | undefined;

  constructor(private readonly editor: Editor) {}

  /** A buffer other than a draft was changed or saved. */
  edited(buffer: OpenBuffer): void {
    this.holdFor(QUIET_MS, () => {
      const { file, text } = this.editor.buffers.get(buffer.uri) ?? {};
      if (file !== undefined && savedWords(file) !== wordsOf(text ?? "")) this.holdFor(THINKING_MS, () => this.stop());
      else this.stop();
    });
  }

  /** A draft was opened, changed or saved. Its being saved means nothing: that may be auto-save. */
  writingDraft(): void {
    this.holdFor(THINKING_MS, () => this.stop());
  }

  /** A menu is open, and a document that took the focus would get the keys meant for it. */
  openedMenu(): void {
    this.holdFor(CHOOSING_MS, () => this.stop());
  }

  /** The keys that follow are not text, as after a menu choice: nothing opens for a moment, and then it may. */
  pauseBriefly(): void {
    this.holdFor(QUIET_MS, () => this.stop());
  }

  end(): void {
    clearTimeout(this.timer);
  }

  /** Counts the person as typing for `ms`, and then calls `then`. */
  private holdFor(ms: number, then: () => void): void {
    this.end();
    this.timer = setTimeout(then, ms);
    this.editor.peer.typing = true;
    this.editor.peer.usedAt = Date.now();
  }

  private stop(): void {
    this.editor.peer.typing = false;
    this.stopped.emit();
  }
}
