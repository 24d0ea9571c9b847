const HEX_COLOR = /(?<![\w&/#])#([\da-f]{8}|[\da-f]{6}|[\da-f]{3})(?![\w-])/gi;

export interface Piece {
  text: string;
  /** Given when `text` is a hex colour: that colour as `#rrggbb`. */
  color?: `#${string}`;
}

/** Splits a text at its hex colours. `#123` is taken for an issue's number, unless its digits are all the same. */
export function splitAtColors(text: string): Piece[] {
  const pieces: Piece[] = [];
  let from = 0;
  for (const { 0: written, 1: digits = "", index } of text.matchAll(HEX_COLOR)) {
    if (/^(\d)(?!\1\1)\d\d$/.test(digits)) continue;
    const full = digits.length === 3 ? digits.replace(/./g, "$&$&") : digits.slice(0, 6);
    pieces.push({ text: text.slice(from, index) }, { text: written, color: `#${full.toLowerCase()}` });
    from = index + written.length;
  }
  return [...pieces, { text: text.slice(from) }].filter((piece) => piece.text !== "");
}
