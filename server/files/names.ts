// File names as git writes and orders them.

const ESCAPES: Record<string, string> = { a: "\x07", b: "\b", f: "\f", n: "\n", r: "\r", t: "\t", v: "\v" };
const NEEDS_QUOTES = /["\\]|[^ -~\u0080-\uffff]/g;

/** In git's C-style quotes. */
export function quoted(name: string): string {
  const escaped = name.replace(NEEDS_QUOTES, (character) =>
    '"\\'.includes(character) ? `\\${character}` : `\\${character.charCodeAt(0).toString(8).padStart(3, "0")}`,
  );
  return `"${escaped}"`;
}

export function quotedIfNeeded(name: string): string {
  return name.search(NEEDS_QUOTES) === -1 ? name : quoted(name);
}

export function unquoted(name: string): string {
  if (!/^".*"$/s.test(name)) return name;
  const bytes = Buffer.from(name.slice(1, -1))
    .toString("latin1")
    .replace(/\\([0-7]{3}|.)/gs, (_, code: string) =>
      code.length === 3 ? String.fromCharCode(Number.parseInt(code, 8)) : (ESCAPES[code] ?? code),
    );
  return Buffer.from(bytes, "latin1").toString();
}

export const literalPathspec = (path: string): string => `:(literal)${path}`;

/** Sorts in place by UTF-8 bytes, an order from which JavaScript's differs only where there are surrogates. */
export function sortByPath<T extends { path: string }>(items: T[]): T[] {
  return items.some(({ path }) => /[\ud800-\udfff]/.test(path))
    ? items.sort((a, b) => Buffer.compare(Buffer.from(a.path), Buffer.from(b.path)))
    : items.sort((a, b) => (a.path < b.path ? -1 : a.path > b.path ? 1 : 0));
}

/** Whether the path, or a folder above it, is one of these. */
export function isWithin(path: string, places: { has(path: string): boolean }): boolean {
  for (let end = path.length; end > 0; end = path.lastIndexOf("/", end - 1)) {
    if (places.has(path.slice(0, end))) return true;
  }
  return false;
}
