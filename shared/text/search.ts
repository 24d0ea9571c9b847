/** Finds the text as it is typed. Case matters only if it has a capital. */
export function searchPattern(query: string): RegExp {
  // The oldest VS Code that the extension supports has no RegExp.escape.
  return new RegExp(query.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"), query === query.toLowerCase() ? "gi" : "g");
}
