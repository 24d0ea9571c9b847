import { type CommentThread, workspace } from "vscode";
import { linesLabel } from "../../shared/labels.ts";
import type { Draft } from "../../shared/protocol/index.ts";
import { visibleLine } from "../../shared/text/visible.ts";
import { type FileSide, otherSideOf, scopeOfText } from "../documents/sides.ts";
import { versionOfText } from "../documents/versions.ts";
import type { Review } from "../review.ts";
import { isBeside, type Removal, removalsOf } from "./removed.ts";
import { linesSighted, type Sighting } from "./sightings.ts";

/** Quotes the code, since VS Code can push a box away from it and the comment still goes there. */
export function draftHeading({ place }: Draft): string {
  if (!place || place.quote.length === 0) return "New comment on the whole file";
  const code = visibleLine(place.quote.find((line) => line.trim())?.trim() ?? "").slice(0, 120);
  const more = place.quote.length > 1 ? ` (${place.quote.length} lines)` : "";
  return `New comment on${place.side === "old" ? " the old side's" : ""}${code ? `: ${code}${more}` : ` ${linesLabel(place)}`}`;
}

/** A comment that has a box and is not posted yet. Its anchor is its draft's, on the server. */
export class NewComment {
  /** The removed lines that its box is next to. */
  removals: Removal[] = [];
  private opening: Promise<Draft> | undefined;

  private constructor(
    readonly review: Review,
    readonly native: CommentThread,
    private readonly open: () => Promise<Draft>,
  ) {}

  /** The draft's id, once the server has given one. */
  draftId: string | undefined;

  static resuming(review: Review, native: CommentThread, draft: Draft): NewComment {
    const comment = new NewComment(review, native, async () => draft);
    comment.draftId = draft.id;
    return comment;
  }

  /** For a box that VS Code has just opened. */
  static starting(at: FileSide, native: CommentThread, sighting: Sighting | undefined): NewComment {
    const { review, ...where } = at;
    const { uri, range } = native;
    const comment: NewComment = new NewComment(review, native, async () => {
      const seen = sighting ?? { text: (await workspace.openTextDocument(uri)).getText(), edits: [], certain: 0 };
      const lines = range && linesSighted(seen, range);
      const version = await versionOfText(review, seen.text);
      const scope = await scopeOfText(uri, at, version);
      const draft = await review.request("draft/open", { place: { ...where, ...lines, scope, version } });
      if (lines && at.side === "new" && otherSideOf(uri)) {
        const diff = await review.request("review/file", { scope, path: at.path, live: true }).catch(() => undefined);
        comment.removals = diff ? removalsOf(scope, diff).filter((one) => isBeside(one, lines.line)) : [];
      }
      return draft;
    });
    return comment;
  }

  /** After a failure, the next call tries again with the same text and lines. */
  draft(): Promise<Draft> {
    this.opening ??= this.open().then(
      (draft) => {
        this.draftId = draft.id;
        this.native.label = draftHeading(draft);
        if (this.removals.length > 0) this.native.contextValue = "besideRemoved";
        return draft;
      },
      (error: unknown) => {
        this.opening = undefined;
        throw error;
      },
    );
    return this.opening;
  }
}
