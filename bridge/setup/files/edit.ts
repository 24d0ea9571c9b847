/** A file's text without its byte order mark. Undefined: there is no such file. */
export type FileText = string | undefined;

/** What Lookover puts into one file. Both directions are pure, and throw for a text that they cannot edit. */
export interface FileEdit {
  path: string;
  /** The text with our entries. A text that already has them comes back unchanged. */
  add(text: FileText): FileText;
  /** The text without our entries. A text that has none comes back unchanged. */
  remove(text: string): FileText;
}

/** New lines, ending as the text's own lines do. */
export function withEndingsOf(text: string, lines: string): string {
  return text.includes("\r\n") ? lines.replace(/\r?\n/g, "\r\n") : lines;
}

export function splice(text: string, start: number, end: number, replacement = ""): string {
  return text.slice(0, start) + replacement + text.slice(end);
}

export function isTable(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

export function valueAt(document: unknown, keys: string[]): unknown {
  return keys.reduce((value, key) => (isTable(value) ? value[key] : undefined), document);
}

/** Our values over what is there. Other keys stay, and an undefined value takes its key away. */
export function merged(present: unknown, values: Record<string, unknown>): Record<string, unknown> {
  const entries = Object.entries({ ...(isTable(present) ? present : {}), ...values });
  return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
}
