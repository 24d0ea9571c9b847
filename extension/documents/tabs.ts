import { TabInputText, TabInputTextDiff, type TextDocument, type Uri, window } from "vscode";
import { openDocument } from "./sides.ts";

/** A document in a tab, and the old side that it is compared with there. */
export interface Shown {
  document: TextDocument;
  original?: TextDocument;
}

/** Each once, as its frontmost tab shows it. VS Code keeps other documents open too, long after their tabs. */
export function shownDocuments(): Shown[] {
  const groups = [window.tabGroups.activeTabGroup, ...window.tabGroups.all];
  const tabs = [...groups.map(({ activeTab }) => activeTab), ...groups.flatMap((group) => group.tabs)];
  const shown = new Map<TextDocument, Shown>();
  function add(uri: Uri, original?: Uri): void {
    const document = openDocument(uri);
    if (document && !shown.has(document)) shown.set(document, { document, original: openDocument(original) });
  }
  for (const input of tabs.map((tab) => tab?.input)) {
    if (input instanceof TabInputTextDiff) add(input.modified, input.original);
    else if (input instanceof TabInputText) add(input.uri);
  }
  // Those in an editor of many diffs.
  for (const { document } of window.visibleTextEditors) if (document.uri.scheme === "file") add(document.uri);
  return [...shown.values()];
}
