// What keys and buttons do on a plan's page. It knows nothing of the DOM.
import type { PlanField } from "../../../shared/drafts.ts";
import { OUTCOME_ACTIONS } from "../../../shared/plan/labels.ts";
import { TypingGuard } from "../../../shared/plan/typing-guard.ts";
import type { PlanAction, PlanOutcome } from "../../../shared/protocol/index.ts";

export const CONFIRM_KEY = "Ctrl+Y";

/** What has the keyboard when the plan itself does not. */
export type Input = PlanField | "search" | "outline";

/** The keys that the browser uses to scroll and to move the focus, and those that type nothing. */
const NEUTRAL_KEYS =
  /^(Ctrl\+.*|(Shift\+|Alt\+)*(Arrow\w+|Page\w+|Home|End|F\d+|Shift|Control|Alt\w*|Meta|CapsLock)|Shift\+Tab| )$/;

export interface Action {
  label: string;
  key: string;
  run(): unknown;
  primary?: boolean;
  /** It has a key and no button. */
  hidden?: boolean;
  /** It ends the review of the plan or takes it off the screen, so its key waits out the page's pause. */
  leaves?: boolean;
  /** Typed text must not run it: after typing, its key asks for confirmation. */
  isGuarded?: boolean;
}

export interface ControlledPage {
  /** What the server offers. */
  readonly offered: readonly PlanAction[];
  /** The label of the button that switches between the plan and its changes, if there are any. */
  readonly otherView: string | undefined;
  /** The page has only just taken the keyboard, or shown a new revision. */
  readonly isPaused: boolean;
  inputChanged(from: Input | undefined): void;
  decide(outcome: PlanOutcome): unknown;
  send(kind: "step-aside" | "release"): unknown;
  addComment(): unknown;
  switchView(): void;
  move(step: 1 | -1): void;
  findNext(step: 1 | -1): void;
  indent(step: 1 | -1): void;
}

export class Controls {
  readonly guard = new TypingGuard();
  input: Input | undefined;
  /** Why the last key did nothing. */
  ignored = "";

  constructor(private readonly page: ControlledPage) {}

  open(input: Input | undefined): void {
    const from = this.input;
    this.input = input;
    if (input) this.guard.raise();
    else this.guard.leftField();
    this.page.inputChanged(from);
  }

  actions(): Action[] {
    return this.input ? this.whileTyping(this.input) : this.whileReading();
  }

  /** Returns whether the key was used up. Any other is left to the browser, and so to an open field. */
  press(key: string, { repeat = false } = {}): boolean {
    const { guard, input, page } = this;
    const action = this.actions().find((each) => each.key === key);
    if (!action && (input || NEUTRAL_KEYS.test(key))) return false;
    this.ignored = "";
    if (key !== CONFIRM_KEY && guard.pressed({ isEscape: key === "Esc" }).isUsedUp) return true;
    if (!action) this.ignore(`${key} does nothing here. To write something, start a comment with c.`);
    else if (action.leaves && key === "Esc" && guard.hasJustLeftField) {
      guard.leftField();
      this.ignored = "You have left the field. To close the plan too, press Esc again in a moment.";
    } else if (action.leaves && (page.isPaused || repeat)) {
      this.ignored = `${key} was ignored, as the plan had only just got the keyboard. Press it again.`;
    } else this.activate(action);
    return true;
  }

  /** For a key, and for a button that was pressed by a key or by the second half of a double click. */
  activate(action: Action): unknown {
    const { label, run, isGuarded } = action;
    return isGuarded ? this.guard.attempt({ label: label.toLowerCase(), run }) : run();
  }

  /** What was ignored may be the start of some text, and the rest of it must not decide. */
  ignore(why: string): void {
    this.guard.raise();
    this.ignored = why;
  }

  private whileTyping(input: Input): Action[] {
    const { page } = this;
    const back = { label: "Back", key: "Esc", run: () => this.open(undefined) };
    const leaveAnd = (label: string, key: string, then: () => unknown): Action => {
      const run = (): unknown => {
        this.open(undefined);
        return then();
      };
      return { label, key, run, primary: true };
    };
    const indenting = [
      { label: "Indent", key: "Tab", run: () => page.indent(1), hidden: true },
      { label: "Outdent", key: "Shift+Tab", run: () => page.indent(-1), hidden: true },
    ];
    const submit: Record<Input, Action> = {
      markdown: { ...back, label: "Done editing", primary: true },
      comment: { label: "Add comment", key: "Ctrl+Enter", run: () => page.addComment(), primary: true },
      reason: { label: "Reject", key: "Ctrl+Enter", run: () => page.decide("rejected"), primary: true },
      search: leaveAnd("Find", "Enter", () => page.findNext(1)),
      outline: leaveAnd("Go", "Enter", () => {}),
    };
    return [submit[input], ...(input === "markdown" ? [] : [back]), ...indenting];
  }

  private whileReading(): Action[] {
    const { page } = this;
    const decide = (outcome: PlanOutcome, key: string): Action => ({
      label: OUTCOME_ACTIONS[outcome],
      key,
      run: () => page.decide(outcome),
      leaves: true,
    });
    const opening = (label: string, key: string, input: Input): Action => ({ label, key, run: () => this.open(input) });
    const keyOnly = (key: string, run: () => unknown): Action => ({ label: key, key, run, hidden: true });
    const offered: Record<PlanAction, Action> = {
      approve: { ...decide("approved", "Enter"), primary: true, isGuarded: true },
      "send-back": { ...decide("edited", "s"), isGuarded: true },
      edit: opening("Edit", "e", "markdown"),
      comment: opening("Comment", "c", "comment"),
      reject: opening("Reject…", "r", "reason"),
      close: decide("closed", "Esc"),
      release: { label: "Release edits", key: "", run: () => page.send("release"), isGuarded: true },
    };
    const [label, key] = page.offered.includes("close") ? ["Later", "Tab"] : ["Hide", "Esc"];
    return [
      ...page.offered.map((action) => offered[action]),
      { label, key, run: () => page.send("step-aside"), leaves: true },
      ...(page.otherView ? [{ label: page.otherView, key: "d", run: () => page.switchView() }] : []),
      { ...opening("Outline", "o", "outline"), hidden: true },
      { ...opening("Search", "/", "search"), hidden: true },
      keyOnly("n", () => page.findNext(1)),
      keyOnly("N", () => page.findNext(-1)),
      keyOnly("j", () => page.move(1)),
      keyOnly("k", () => page.move(-1)),
      keyOnly(CONFIRM_KEY, () => this.guard.confirm()),
    ];
  }
}
