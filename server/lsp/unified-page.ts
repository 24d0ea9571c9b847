// A file's diff as one document, for an editor with no plugin. It is Markdown, the one language that they all send us.
import { blockHeader, changeLabel, LINE_SIGNS } from "../../shared/labels.ts";
import type { Side } from "../../shared/protocol/index.ts";
import type { Lines } from "../../shared/text/lines.ts";
import { visible, visibleLine } from "../../shared/text/visible.ts";
import { fenced } from "../../shared/threads/body.ts";
import type { OpenBuffer } from "./buffers.ts";
import type { DiffRecord } from "./diff-documents.ts";
import { wordsOf } from "./documents.ts";
import type { Editor } from "./editor.ts";
import { type Action, banner, overlap, type Page } from "./page.ts";
import { commentAction, reviewActions } from "./review-actions.ts";
import { threadsOfDiff } from "./side-page.ts";
import { threadActions, threadNote } from "./thread-notes.ts";

type Row = Partial<Record<Side, number>>;

const digestOf = (text: string): string => Bun.hash(wordsOf(text)).toString(16);

export async function openUnifiedDiff(editor: Editor, path: string): Promise<void> {
  const scope = { kind: "worktree" } as const;
  const diff = await editor.ask("review/file", { scope, path, force: true });
  const { oldPath, oldVersion, newVersion, stamp, blocks } = diff;
  editor.shown.set(path, { scope, path, stamp });
  const title = visibleLine(
    [path, changeLabel(diff), oldPath && `was ${oldPath}`, diff.note].filter(Boolean).join("  "),
  );
  const body = blocks.flatMap((block): { text: string; row: Row }[] => [
    { text: blockHeader(block), row: {} },
    ...block.lines.map(({ kind, text, oldLine, newLine }) => ({
      text: LINE_SIGNS[kind] + text,
      row: { old: oldLine, new: newLine },
    })),
  ]);
  const text = `${fenced([title, ...body.map((line) => visible(line.text))], "diff")}\n`;
  // The fence and the title come first.
  const rows = [{}, {}, ...body.map(({ row }) => row)];
  const record = { scope, path, oldPath, oldVersion, newVersion, unified: { stamp, digest: digestOf(text), rows } };
  editor.openToWrite(editor.documents.diffs.create(record, "unified", text));
}

export async function unifiedPage(editor: Editor, diff: DiffRecord, buffer: OpenBuffer): Promise<Page> {
  const { scope, path, unified } = diff;
  const reopen: Action = { title: "Show this file's diff again", intent: { do: "show-diff", path } };
  const outdated = (cause: string): Page => ({ notes: [banner(cause)], actions: async () => [reopen] });
  if (unified?.digest !== digestOf(buffer.text)) return outdated("This is no longer the diff: undo your edits.");
  const { stamp, rows } = unified;
  const current = await editor.ask("review/file", { scope, path, live: true });
  if (current.stamp !== stamp) return outdated("The file has changed since; a code action shows its diff again.");

  const rowOf = (side: Side, line: number): number => rows.findIndex((row) => row[side] === line) + 1;
  const placed = (await threadsOfDiff(editor, diff))
    .map((place) => ({ ...place, line: rowOf(place.side, place.line), endLine: rowOf(place.side, place.endLine) }))
    .filter(({ line, endLine }) => line > 0 && endLine > 0);
  const commenting = (at: Lines): Action[] => {
    const selected: Row[] = rows.slice(at.line - 1, at.endLine);
    const side = selected.some((row) => row.new) ? "new" : "old";
    const lines = selected.flatMap((row) => row[side] ?? []);
    const version = side === "old" ? diff.oldVersion : diff.newVersion;
    return lines.length > 0
      ? [commentAction({ scope, path, side, version, line: lines[0], endLine: lines.at(-1) })]
      : [];
  };
  const viewed = !current.viewed;
  const actions = async (at: Lines): Promise<Action[]> => [
    ...commenting(at),
    ...placed.filter((place) => overlap(place, at)).flatMap(({ thread }) => threadActions(thread)),
    commentAction({ scope, path }),
    { title: `Mark this file ${viewed ? "viewed" : "not viewed"}`, intent: { do: "mark-viewed", path, viewed, stamp } },
    ...(await reviewActions(editor)),
  ];
  return { notes: placed.map(threadNote), actions };
}
