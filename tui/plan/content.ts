import { LINE_SIGNS } from "../../shared/labels.ts";
import { sourceLines } from "../../shared/markdown/parser.ts";
import { locate } from "../../shared/plan/remarks.ts";
import { baselineOf, diffRevisions, linesAfter } from "../../shared/plan/revisions.ts";
import type { DiffLine, PlanRevision } from "../../shared/protocol/index.ts";
import { splitLines } from "../../shared/text/lines.ts";
import { expandRow, span, wrap } from "../draw/text.ts";
import { Diagrams } from "../markdown/diagram.ts";
import { MarkdownText } from "../markdown/layout.ts";
import type { SourceRow } from "../markdown/rows.ts";
import { type Card, withCards } from "./cards.ts";
import type { PlanModel, Remark } from "./model.ts";
import { LazyRows, type PlanRow } from "./pager.ts";

/** The person's edit against the agent's text, a revision against the one before, or an edit that was never sent. */
type Comparison = "edit" | "revision" | "unsent";
type View = "rendered" | "source" | Comparison;

const TINTS = { context: undefined, added: "addedRow", removed: "removedRow" } as const;
const SIGN_COLORS = { context: "faint", added: "success", removed: "danger" } as const;

/** Makes its value again only when a key has changed. */
class Memo<T> {
  private last: { keys: unknown[]; value: T } | undefined;

  get(keys: unknown[], make: () => T): T {
    if (!this.last?.keys.every((key, index) => key === keys[index])) this.last = { keys, value: make() };
    return this.last.value;
  }
}

/** What the modal shows of a plan: which revision, in which view, with which comments. */
export class PlanContent {
  revision: number;
  private chosen: View = "rendered";
  private readonly parsed = new Memo<MarkdownText>();
  private readonly diff = new Memo<DiffLine[]>();
  private readonly plain = new Memo<LazyRows>();
  private readonly commented = new Memo<LazyRows>();

  constructor(
    private readonly model: PlanModel,
    private readonly tabWidth: number,
    private readonly redraw: () => void,
  ) {
    this.revision = model.plan.revision;
  }

  get isLatest(): boolean {
    return this.revision === this.model.plan.revision;
  }

  get shown(): PlanRevision {
    return this.model.review.revisions[this.revision - 1] as PlanRevision;
  }

  get previous(): PlanRevision | undefined {
    return this.model.review.revisions[this.revision - 2];
  }

  get text(): string {
    return this.isLatest ? this.model.text : finalText(this.shown);
  }

  get isEdited(): boolean {
    return this.text !== this.shown.markdown;
  }

  get lineCount(): number {
    return this.markdown.lines.length;
  }

  get comparisons(): Comparison[] {
    const offered = { edit: this.isEdited, revision: this.baseline, unsent: this.unsentEdit };
    return (["edit", "revision", "unsent"] as const).filter((view) => offered[view]);
  }

  get baseline(): { text: string; label: string } | undefined {
    return baselineOf(this.model.review.revisions, this.revision);
  }

  /** On a pending plan such an edit is brought back instead. */
  get unsentEdit(): string | undefined {
    return this.model.isPending ? undefined : this.model.unsent("markdown")?.text;
  }

  get view(): View {
    const { chosen } = this;
    return chosen === "source" || this.comparisons.some((view) => view === chosen) ? chosen : "rendered";
  }

  get diagrams(): Diagrams | undefined {
    return this.view === "rendered" ? this.markdown.diagrams : undefined;
  }

  toggleSource(): void {
    this.chosen = this.view === "source" ? "rendered" : "source";
  }

  nextComparison(): void {
    const views: View[] = this.comparisons;
    this.chosen = views[views.indexOf(this.view) + 1] ?? "rendered";
  }

  /** `unfinished` is left out while it is being typed. */
  rows(width: number, unfinished: Remark | undefined): LazyRows {
    const { view, text, revision } = this;
    const plain = this.plain.get(
      [view, text, revision, width, this.diagrams?.version],
      () => new LazyRows(this.plainRows(width)),
    );
    return this.commented.get(
      [plain, this.model.plan, unfinished],
      () => new LazyRows(withCards(plain, this.cards(unfinished), width)),
    );
  }

  private get markdown(): MarkdownText {
    return this.parsed.get([this.text], () => new MarkdownText(this.text, new Diagrams(this.redraw)));
  }

  private plainRows(width: number): Iterator<PlanRow> {
    const { view, markdown, tabWidth, baseline } = this;
    if (view === "rendered") return numbered(markdown.rows(width, tabWidth));
    if (view === "source") return numbered(markdown.sourceRows(width, tabWidth));
    if (view === "unsent")
      return diffRows(
        diffRevisions(markdown.lines.join("\n"), sourceLines(this.unsentEdit ?? "").join("\n")),
        width,
        tabWidth,
      );
    const before = view === "revision" && baseline ? baseline.text : this.shown.markdown;
    return diffRows(this.diffFrom(before), width, tabWidth);
  }

  /** Each is under what its lines have become. */
  private earlierCards(earlier: PlanRevision): Card[] {
    const [before, text] = [splitLines(finalText(earlier)), splitLines(this.text)];
    const diff = this.diffFrom(finalText(earlier));
    return earlier.comments.map((remark) => {
      const card = { remark, heading: "Your earlier comment", color: "muted", changeable: false } as const;
      if (remark.line === undefined) return card;
      const was = { line: remark.line, endLine: remark.endLine ?? remark.line };
      const now = linesAfter(diff, was);
      if (now && locate(remark, text, before)) return { ...card, lines: now };
      const kept = diff.findLast(({ oldLine, newLine }) => oldLine && newLine && oldLine < was.line);
      return { ...card, under: now?.endLine ?? kept?.newLine };
    });
  }

  private diffFrom(before: string): DiffLine[] {
    const make = (): DiffLine[] => diffRevisions(sourceLines(before).join("\n"), this.markdown.lines.join("\n"));
    return this.diff.get([before, this.text], make);
  }

  private cards(unfinished: Remark | undefined): Card[] {
    const { model, isLatest, shown, previous } = this;
    const text = splitLines(this.text);
    const cardsOf = (of: PlanRevision, remarks: Remark[], look: Omit<Card, "remark">): Card[] => {
      const submitted = remarks.length ? splitLines(of.markdown) : [];
      return remarks.map((remark) => ({ ...look, remark, lines: locate(remark, text, submitted) }));
    };
    const reasonOf = ({ reason }: PlanRevision): Remark[] => (reason ? [{ body: reason }] : []);
    const changeable = isLatest && model.isPending;
    const neverSent = model.review.unsent
      .filter(({ field, revision }) => field !== "markdown" && revision === shown.revision)
      .map((unsent) => ({ ...unsent, body: unsent.text }));
    const earlier = this.view === "revision" && previous;
    const past = { color: "muted", changeable: false } as const;
    return [
      ...(earlier
        ? [
            ...cardsOf(earlier, reasonOf(earlier), {
              ...past,
              heading: `Why you rejected revision ${earlier.revision}`,
            }),
            ...this.earlierCards(earlier),
          ]
        : []),
      ...cardsOf(shown, reasonOf(shown), { heading: "Your reason", color: "danger", changeable: false }),
      ...cardsOf(shown, isLatest ? model.plan.comments : shown.comments, {
        heading: "Your comment",
        color: "accent",
        changeable,
      }),
      ...cardsOf(shown, isLatest && unfinished ? [unfinished] : [], {
        heading: "Unfinished comment",
        color: "warning",
        changeable,
      }),
      ...cardsOf(shown, changeable ? [] : neverSent, { heading: "Typed and never sent", color: "warning", changeable }),
    ];
  }
}

const finalText = ({ editedMarkdown, markdown }: PlanRevision): string => editedMarkdown ?? markdown;

function* numbered(rows: Iterable<SourceRow>): Generator<PlanRow> {
  for (const { row, line, endLine, filler, heading } of rows) {
    yield filler ? { row, filler } : { row, lines: { line, endLine }, stop: heading };
  }
}

function* diffRows(diff: DiffLine[], width: number, tabWidth: number): Generator<PlanRow> {
  const digits = `${diff.length}`.length;
  for (const [index, { kind, newLine, text }] of diff.entries()) {
    const lines = newLine === undefined ? undefined : { line: newLine, endLine: newLine };
    const opensChange = kind !== "context" && (diff[index - 1]?.kind ?? "context") === "context";
    const shown = expandRow([{ text, fg: kind === "context" ? "muted" : "text" }], tabWidth);
    for (const [at, row] of wrap(shown, Math.max(2, width - digits - 3)).entries()) {
      const number = span(`${(!at && newLine) || ""}`.padStart(digits), "faint");
      const sign = span(` ${LINE_SIGNS[kind]} `, SIGN_COLORS[kind]);
      yield { row: [number, sign, ...row], lines, bg: TINTS[kind], stop: opensChange && !at };
    }
  }
}
