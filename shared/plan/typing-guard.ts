/** A plan that opens this soon after typing may get the rest of that typing. */
const STILL_TYPING_MS = 10_000;
/** An Esc this soon after leaving a field was meant for the field. */
const REPEAT_MS = 1000;
/** Time for another worktree's server to start and give its plan. */
const OPENING_MS = 3000;

export interface Guarded {
  /** What it does, as a verb: `approve`. */
  label: string;
  run(): unknown;
}

/**
 * Keeps typed text from deciding a plan. Once the person has typed, in a field or by mistake outside one, a deciding
 * key only asks, and the answer is a key that no text contains.
 */
export class TypingGuard {
  isRaised = false;
  private asked: Guarded | undefined;
  private typedAt = -Infinity;
  private strayTextAt = -Infinity;
  private tappedAt = -Infinity;
  private openedFromListAt = -Infinity;
  private leftFieldAt = -Infinity;

  get hasJustTypedStrayText(): boolean {
    return Date.now() - this.strayTextAt < STILL_TYPING_MS;
  }

  get hasJustLeftField(): boolean {
    return performance.now() - this.leftFieldAt < REPEAT_MS;
  }

  get hasJustTapped(): boolean {
    return Date.now() - this.tappedAt < STILL_TYPING_MS;
  }

  get hasJustOpenedFromList(): boolean {
    return Date.now() - this.openedFromListAt < OPENING_MS;
  }

  /** For a key that is no command, and for opening a field. */
  raise(): void {
    this.isRaised = true;
    this.noteTyping();
  }

  /** For typing outside the plan, which matters only to a plan that opens straight after it. */
  noteTyping(): void {
    this.typedAt = Date.now();
  }

  /** For text typed by mistake where no field is open, and no plan either. */
  noteStrayText(): void {
    this.strayTextAt = Date.now();
  }

  /** For the approving key, where no plan is open and it does something else. */
  noteTap(): void {
    this.tappedAt = Date.now();
  }

  /** For choosing a plan in the inbox, which is done with the key that approves it. */
  noteOpeningFromList(): void {
    this.openedFromListAt = Date.now();
  }

  /** Call it again for each Esc that is ignored, so that a held Esc closes nothing. */
  leftField(): void {
    this.isRaised = true;
    this.leftFieldAt = performance.now();
  }

  /** For a plan that comes on screen. Typing in a field counts from `waitingSince`, if that is given. */
  opened({
    isNew,
    asked = true,
    waitingSince = Infinity,
  }: {
    isNew: boolean;
    asked?: boolean;
    waitingSince?: number;
  }): void {
    const lastText = Math.max(this.strayTextAt, this.typedAt > waitingSince ? this.typedAt : -Infinity);
    const followsTyping = Date.now() - lastText < STILL_TYPING_MS;
    const followsTap = !asked && this.hasJustTapped;
    this.asked = undefined;
    this.isRaised = (this.isRaised && !isNew) || followsTyping || followsTap;
  }

  /** For every key but the one that confirms. It takes an open question back, which uses an Esc up. */
  pressed({ isEscape }: { isEscape: boolean }): { isUsedUp: boolean } {
    const isUsedUp = isEscape && this.asked !== undefined;
    this.asked = undefined;
    if (!isEscape) this.leftFieldAt = -Infinity;
    return { isUsedUp };
  }

  /** Runs a decision, or asks for confirmation first. */
  attempt(decision: Guarded): unknown {
    if (!this.isRaised) return decision.run();
    this.asked = decision;
    return undefined;
  }

  /** Runs the decision that was asked about. With none, the next deciding key works by itself. */
  confirm(): unknown {
    const { asked } = this;
    this.asked = undefined;
    this.isRaised = false;
    this.typedAt = -Infinity;
    this.strayTextAt = -Infinity;
    this.tappedAt = -Infinity;
    return asked?.run();
  }

  /** What the screen says while the guard is raised. */
  notice(keys: { approve: string; confirm: string }): { text: string; isQuestion: boolean } | undefined {
    if (this.asked)
      return { text: `Nothing is decided yet: press ${keys.confirm} to ${this.asked.label}.`, isQuestion: true };
    const text = `You have been typing, so ${keys.approve} alone decides nothing: ${keys.confirm} confirms it.`;
    return this.isRaised ? { text, isQuestion: false } : undefined;
  }
}
