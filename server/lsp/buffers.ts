import { relative, sep } from "node:path";
import { type Connection, TextDocumentSyncKind, TextDocuments } from "vscode-languageserver";
import { fileOf, rootOfFile } from "../../shared/editor-files.ts";
import { RepoPath } from "../../shared/protocol/common.ts";
import { applyChanges } from "../../shared/text/edits.ts";

/** A document as the editor holds it, unsaved edits included. */
export interface OpenBuffer {
  readonly uri: string;
  readonly version: number;
  readonly text: string;
  readonly language: string;
  /** Its real path, if it is a file. */
  readonly file?: string;
  /** Its name in the review, if it is in the worktree. */
  readonly path?: string;
}

export type Buffers = TextDocuments<OpenBuffer>;

export const BUFFER_SYNC = { openClose: true, change: TextDocumentSyncKind.Incremental } as const;

/** A submodule or a nested repository has a review of its own. */
function pathIn(root: string, file: string | undefined): string | undefined {
  if (file === undefined || rootOfFile(file) !== root) return undefined;
  return RepoPath.safeParse(relative(root, file).replaceAll(sep, "/")).data;
}

export function followBuffers(connection: Connection, root: string): Buffers {
  const buffers = new TextDocuments<OpenBuffer>({
    create(uri, language, version, text) {
      const file = fileOf(uri);
      return { uri, version, text, language, file, path: pathIn(root, file) };
    },
    update: (buffer, changes, version) => ({ ...buffer, version, text: applyChanges(buffer.text, changes) }),
  });
  buffers.listen(connection);
  return buffers;
}
