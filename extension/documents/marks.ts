// Flags, moved code and changes that cannot be seen, marked on the lines of the editors on screen. It also notes
// which diffs those are, since only they may be called seen.

import { isDeepStrictEqual } from "node:util";
import { type DecorationOptions, Disposable, type TextEditor, ThemeColor, window, workspace } from "vscode";
import { movedLabel } from "../../shared/labels.ts";
import { visibleLine } from "../../shared/text/visible.ts";
import { paced } from "../pace.ts";
import type { Reviews } from "../reviews.ts";
import { noteInSight } from "./in-sight.ts";
import { rangeOf } from "./lines.ts";
import { firstChangedLine } from "./open.ts";
import { otherSideOf, sideAt } from "./sides.ts";

const note = (line: number, text: string): DecorationOptions => ({
  range: rangeOf({ line }),
  renderOptions: { after: { contentText: visibleLine(text) } },
});

export function markLines(reviews: Reviews): Disposable {
  const after = (color: string) => ({ color: new ThemeColor(color), margin: "0 0 0 2em", fontStyle: "italic" });
  const warnings = window.createTextEditorDecorationType({
    isWholeLine: true,
    after: after("editorWarning.foreground"),
    overviewRulerColor: new ThemeColor("editorWarning.foreground"),
  });
  const moves = window.createTextEditorDecorationType({
    isWholeLine: true,
    after: after("editorInfo.foreground"),
    border: "solid",
    borderWidth: "0 0 0 2px",
    borderColor: new ThemeColor("editorInfo.foreground"),
  });

  /** For each editor: notes what its viewport now holds of the diff that it was last marked for. */
  const noters = new WeakMap<TextEditor, () => void>();

  async function marksIn(editor: TextEditor): Promise<[DecorationOptions[], DecorationOptions[]]> {
    const { document } = editor;
    noters.delete(editor);
    const at = sideAt(reviews, document.uri);
    if (!at?.review.file(at.path) || document.isDirty || !isDeepStrictEqual(at.scope, at.review.scope)) return [[], []];
    const { review, scope, path, side } = at;
    const diff = await review.request("review/file", { scope, path, live: true });
    const noteShown = (): void => {
      if (side === "old" || noteInSight(review, scope, diff, editor) === undefined) review.shown.add(scope, diff);
    };
    // The file by itself, without its old side, does not show what changed.
    if (diff.status === "deleted" || (side === "new" && otherSideOf(document.uri))) {
      noters.set(editor, noteShown);
      noteShown();
    }
    const { flags, moved } = review.aids.marksOf(diff);
    const unseen = (diff.unseen ?? []).flatMap(({ block, text }) => {
      const found = diff.blocks[block - 1];
      return found && side === "new" ? note(firstChangedLine(found, side), text) : [];
    });
    return [
      [...flags.filter((flag) => flag.side === side).map(({ line, label }) => note(line, `⚑ ${label}`)), ...unseen],
      moved
        .filter((lines) => lines.side === side)
        .flatMap((lines) => [
          note(lines.from, movedLabel(lines, path)),
          { range: rangeOf({ line: lines.from, endLine: lines.to }) },
        ]),
    ];
  }

  const mark = paced(async () => {
    for (const editor of window.visibleTextEditors) {
      const [warned, moved] = await marksIn(editor);
      editor.setDecorations(warnings, warned);
      editor.setDecorations(moves, moved);
    }
  });
  const onReview = reviews.onDidChange(({ what }) => (what === "files" || what === "aids") && mark());
  const onScroll = window.onDidChangeTextEditorVisibleRanges(({ textEditor }) => noters.get(textEditor)?.());
  const onReload = workspace.onDidChangeTextDocument(({ document }) => {
    for (const editor of window.visibleTextEditors) if (editor.document === document) noters.get(editor)?.();
  });
  return Disposable.from(warnings, moves, onReview, onScroll, onReload, window.onDidChangeVisibleTextEditors(mark));
}
