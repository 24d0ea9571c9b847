import { draftIds } from "../../../shared/drafts.ts";
import type { Field, Shown } from "../intents.ts";
import { element } from "./dom.ts";
import { ask } from "./host.ts";

const SAVE_AFTER_MS = 150;

/** A text field whose content is kept by the server, under the same draft as in the terminal. */
export class DraftField {
  readonly element = element("textarea");
  private revision = 0;
  private initial = "";
  private timer: ReturnType<typeof setTimeout> | undefined;

  constructor(
    private readonly field: Field,
    label: string,
    private readonly onFailure: (error: unknown) => void,
  ) {
    this.element.setAttribute("aria-label", label);
    this.element.name = field;
    this.element.spellcheck = field !== "markdown";
    this.element.addEventListener("input", () => {
      this.timer ??= setTimeout(() => this.save(), SAVE_AFTER_MS);
    });
    this.element.addEventListener("blur", () => this.timer && this.save());
  }

  get text(): string {
    return this.element.value;
  }

  /** It holds something other than what it began with. */
  get used(): boolean {
    return this.text.trimEnd() !== this.initial.trimEnd();
  }

  begin({ plan, drafts }: Shown, initial = ""): void {
    if (this.timer) void this.save();
    this.revision = plan.revision;
    this.element.value = initial;
    // Read back, since a textarea changes line endings.
    this.initial = this.text;
    const draft = plan.state === "pending" && drafts[draftIds.plan(plan.id, plan.revision, this.field)];
    if (draft) this.element.value = draft;
  }

  reset(): Promise<void> {
    this.element.value = this.initial;
    return this.save();
  }

  save(): Promise<void> {
    clearTimeout(this.timer);
    this.timer = undefined;
    const { revision, field } = this;
    return ask({ kind: "draft", revision, field, text: this.used ? this.text : "" }).catch(this.onFailure);
  }
}
