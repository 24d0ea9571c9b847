const CONTROLS = /[\p{Cc}\p{Bidi_Control}\u2028\u2029]/gu;
const CONTROL_PICTURES = 0x2400;

function markFor(character: string): string {
  const code = character.charCodeAt(0);
  if (code < 0x20) return String.fromCharCode(CONTROL_PICTURES + code);
  if (code === 0x7f) return "␡";
  return `‹U+${code.toString(16).toUpperCase().padStart(4, "0")}›`;
}

/** Shows escape sequences and bidi controls as marks, so that they cannot act on a terminal. Keeps tabs and newlines. */
export function visible(text: string): string {
  return text
    .replaceAll("\r\n", "\n")
    .replace(CONTROLS, (found) => (found === "\n" || found === "\t" ? found : markFor(found)));
}

/** The same for a path or a title, where a tab or a newline is marked too. */
export function visibleLine(text: string): string {
  return text.replace(CONTROLS, markFor);
}
