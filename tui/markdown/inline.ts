import type { Token } from "markdown-it";
import { splitAtColors } from "../../shared/markdown/colors.ts";
import { parseInline } from "../../shared/markdown/parser.ts";
import { type Row, type Span, type Style, span } from "../draw/text.ts";

const CODE: Style = { fg: "type", bg: "raised" };
const STYLES: Record<string, Style> = {
  strong: { bold: true },
  em: { italic: true },
  s: { strike: true },
  a: { fg: "accent", underline: true },
};

/** Puts a chip before each hex colour. The space after it does not break, so the two stay on one row. */
export function withChips(row: Row): Row {
  return row.flatMap((part) =>
    part.text.includes("#")
      ? splitAtColors(part.text).flatMap(({ text, color }): Span[] => [
          ...(color ? [{ text: "██\u00a0", fg: color, bg: part.bg }] : []),
          { ...part, text },
        ])
      : part,
  );
}

/** A link's address and title are always written out: its text may say anything. */
function target(token: Token, attribute: "href" | "src"): Span {
  const title = token.attrGet("title");
  return span(` (${token.attrGet(attribute) ?? ""}${title ? ` "${title}"` : ""})`.replaceAll("\n", " "), "faint");
}

/** One row, not yet wrapped, for each line of the text. A code span or link that runs over lines joins them. */
export function inlineRows(text: string, base: Style = {}): Row[] {
  const rows: Row[] = [[]];
  const open: { token: Token; style: Style }[] = [];
  const add = (...parts: Span[]): unknown => rows.at(-1)?.push(...parts);
  for (const token of parseInline(text.replaceAll("\t", " "))) {
    const style = open.at(-1)?.style ?? base;
    if (token.nesting === 1) open.push({ token, style: { ...style, ...STYLES[token.tag] } });
    else if (token.nesting === -1) {
      const opener = open.pop()?.token;
      if (opener?.tag === "a" && opener.markup !== "autolink") add(target(opener, "href"));
    } else if (token.type === "softbreak" || token.type === "hardbreak") rows.push([]);
    else if (token.type === "code_inline") add(span(token.content, { ...style, ...CODE }));
    else if (token.type === "image") {
      add(span(`[image: ${token.content.replaceAll("\n", " ")}]`, "muted"), target(token, "src"));
    } else if (token.content) add(span(token.content, style));
  }
  return rows.map(withChips);
}
