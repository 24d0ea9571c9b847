export type TextKind = "code" | "prose";

export const isMarkdown = (path: string): boolean => /\.(md|mdx|markdown)$/i.test(path);

/** `.txt` is left out, since it is as often data or a build script. */
export function textKindOf(path: string): TextKind {
  return isMarkdown(path) || /\.(rst|adoc|asciidoc|org|tex|textile)$|(^|\/)README$/i.test(path) ? "prose" : "code";
}
