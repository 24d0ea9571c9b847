import type { Position, TextDocumentContentChangeEvent } from "vscode-languageserver";

function offsetOf(text: string, { line, character }: Position): number {
  let start = 0;
  for (let passed = 0; passed < line; passed++) {
    start = text.indexOf("\n", start) + 1;
    if (start === 0) return text.length;
  }
  const end = text.indexOf("\n", start);
  return Math.min(start + character, end === -1 ? text.length : end);
}

/**
 * A buffer after an editor's changes. Only a line feed ends a line, as for git, Neovim and Helix. The protocol's own
 * document class also ends one at a lone carriage return, and so puts their edits on the wrong lines.
 */
export function applyChanges(text: string, changes: TextDocumentContentChangeEvent[]): string {
  return changes.reduce((before, change) => {
    if (!("range" in change)) return change.text;
    const { start, end } = change.range;
    return before.slice(0, offsetOf(before, start)) + change.text + before.slice(offsetOf(before, end));
  }, text);
}
