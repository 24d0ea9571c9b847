import { Unicode11Addon } from "@xterm/addon-unicode11";
import { Terminal } from "@xterm/headless";

export const WIDE = { cols: 160, rows: 45 };
export const COMPACT = { cols: 70, rows: 24 };

/** A terminal emulator that answers a program's queries, those for its colours included. */
export function answeringTerminal(
  size: { cols: number; rows: number },
  background: "dark" | "light",
  answer: (text: string) => void,
): Terminal {
  const terminal = new Terminal({ ...size, allowProposedApi: true });
  // Without it, an emoji is one column wide.
  terminal.loadAddon(new Unicode11Addon());
  terminal.unicode.activeVersion = "11";
  terminal.onData(answer);
  const [white, black] = ["ffff/ffff/ffff", "0000/0000/0000"];
  const colours = background === "dark" ? { 10: white, 11: black } : { 10: black, 11: white };
  for (const [code, colour] of Object.entries(colours)) {
    terminal.parser.registerOscHandler(Number(code), (query) => {
      if (query === "?") answer(`\x1b]${code};rgb:${colour}\x1b\\`);
      return true;
    });
  }
  return terminal;
}

export function visibleLines(terminal: Terminal): string[] {
  const buffer = terminal.buffer.active;
  return Array.from(
    { length: terminal.rows },
    (_, y) => buffer.getLine(buffer.viewportY + y)?.translateToString(true, 0, terminal.cols) ?? "",
  );
}
