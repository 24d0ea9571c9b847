import {
  Disposable,
  EventEmitter,
  type FileChangeEvent,
  FileChangeType,
  FileSystemError,
  FileType,
  Range,
  ThemeColor,
  type Uri,
  window,
  workspace,
} from "vscode";
import { Failure } from "../../shared/errors.ts";
import type { FileDiff } from "../../shared/protocol/index.ts";
import { endsInWorkingTree, versionOf } from "../../shared/sides.ts";
import type { Review } from "../review.ts";
import type { Reviews } from "../reviews.ts";
import { type FileSide, SIDE_SCHEME, sideAt } from "./sides.ts";

function noteOn({ path, binary, status, note, sizes }: FileDiff): string {
  const facts = [status, binary && "binary", note, sizes?.text].filter(Boolean).join(", ");
  return `${path}: ${facts}.\nThere is no text to compare.\n`;
}

async function contentOf({ review, scope, path: name, side, isNote }: FileSide): Promise<Buffer> {
  // A tab keeps its name when its file is renamed.
  const renamed = side === "old" && scope.kind === review.scope.kind && endsInWorkingTree(scope) && !review.file(name);
  const path = (renamed && review.snapshot?.files.find(({ oldPath }) => oldPath === name)?.path) || name;
  const file = await review.request("review/file", { scope, path, live: true }).catch((error: unknown) => {
    if (!(error instanceof Failure) || error.kind !== "not-found") throw error;
  });
  if (file && isNote) return Buffer.from(noteOn(file));
  if (file?.binary) {
    const { base64 } = await review.request("review/bytes", { scope, path, side });
    return Buffer.from(base64 ?? "", "base64");
  }
  const version = file && versionOf(file, side);
  return Buffer.from(version ? (await review.request("text/get", { version })).text : "");
}

function refuse(): never {
  throw FileSystemError.NoPermissions("this side of a diff is read-only");
}

/**
 * Supplies the read-only sides of diffs, and keeps the open ones current when the scope's base moves. They are a file
 * system, since VS Code brings back a file's tab after a reload, but not that of a text from a content provider.
 */
export function provideSides(reviews: Reviews): Disposable {
  const changes = new EventEmitter<FileChangeEvent[]>();
  const served = new Map<string, Uri>();
  let mtime = Date.now();

  async function readFile(uri: Uri): Promise<Buffer> {
    const side = sideAt(reviews, uri);
    if (!side) throw FileSystemError.FileNotFound(uri);
    served.set(`${uri}`, uri);
    return contentOf(side);
  }

  /** VS Code reads again those that are still open. */
  function announce(review: Review, paths?: string[]): void {
    mtime++;
    const affected = [...served.values()].filter((uri) => {
      const side = sideAt(reviews, uri);
      return side?.review === review && (paths?.includes(side.path) ?? true);
    });
    for (const uri of affected) served.delete(`${uri}`);
    changes.fire(affected.map((uri) => ({ type: FileChangeType.Changed, uri })));
  }

  const provider = workspace.registerFileSystemProvider(
    SIDE_SCHEME,
    {
      onDidChangeFile: changes.event,
      watch: () => Disposable.from(),
      stat: async (uri) => ({ type: FileType.File, ctime: 0, mtime, size: (await readFile(uri)).length }),
      readFile,
      readDirectory: () => [],
      createDirectory: refuse,
      writeFile: refuse,
      delete: refuse,
      rename: refuse,
    },
    { isReadonly: true, isCaseSensitive: true },
  );
  const follower = reviews.onDidAdd((review) => {
    review.client.on("review/changed", ({ paths }) => announce(review, paths));
    review.client.onConnection(({ connected }) => connected && announce(review));
  });
  return Disposable.from(provider, follower, changes);
}

/** A deleted file is shown by itself, and would otherwise look like any other. */
export function tintDeletedFiles(reviews: Reviews): Disposable {
  const removed = window.createTextEditorDecorationType({
    isWholeLine: true,
    backgroundColor: new ThemeColor("diffEditor.removedLineBackground"),
  });
  function tint(): void {
    for (const editor of window.visibleTextEditors) {
      const { uri, lineCount } = editor.document;
      const at = uri.scheme === SIDE_SCHEME ? sideAt(reviews, uri) : undefined;
      if (at?.side !== "old") continue;
      const isDeleted = at.review.file(at.path)?.status === "deleted";
      editor.setDecorations(removed, isDeleted ? [new Range(0, 0, lineCount - 1, 0)] : []);
    }
  }
  const onFiles = reviews.onDidChange(({ what }) => what === "files" && tint());
  return Disposable.from(removed, onFiles, window.onDidChangeVisibleTextEditors(tint));
}
