import { StatusBarAlignment, type StatusBarItem, window } from "vscode";

export function statusItem(id: string, name: string, command: string, priority: number): StatusBarItem {
  return Object.assign(window.createStatusBarItem(id, StatusBarAlignment.Left, priority), { name, command });
}

/** With no text, the item is hidden. */
export function put(into: StatusBarItem, text: string | undefined, tooltip: string): void {
  Object.assign(into, { text, tooltip });
  if (text) into.show();
  else into.hide();
}
