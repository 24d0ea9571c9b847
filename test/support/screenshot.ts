import type { IBufferCell } from "@xterm/headless";
import { chromium } from "playwright-core";
import type { Screen } from "./screen.ts";

const CELL = { width: 8.4, height: 17 };
const ANSI = ["#000", "#c33", "#3a3", "#aa3", "#36c", "#a3a", "#3aa", "#ccc"];

export function launchChromium() {
  const executablePath = Bun.which("chromium");
  if (!executablePath) throw new Error("chromium is not on PATH");
  const args = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
  ];
  return chromium.launch({ executablePath, args });
}

function cellHtml(cell: IBufferCell, defaults: { fg: string; bg: string }): string {
  const colour = (isRgb: boolean, isDefault: boolean, value: number, fallback: string) =>
    isDefault ? fallback : isRgb ? `#${value.toString(16).padStart(6, "0")}` : ANSI[value % 8];
  let fg = colour(cell.isFgRGB(), cell.isFgDefault(), cell.getFgColor(), defaults.fg);
  let bg = colour(cell.isBgRGB(), cell.isBgDefault(), cell.getBgColor(), defaults.bg);
  if (cell.isInverse()) [fg, bg] = [bg, fg];
  const style = [
    `width:${cell.getWidth() * CELL.width}px;color:${fg};background:${bg};box-shadow:.5px 0 ${bg}`,
    cell.isBold() && "font-weight:bold",
    cell.isItalic() && "font-style:italic",
    cell.isUnderline() && "text-decoration:underline",
    cell.isStrikethrough() && "text-decoration:line-through",
  ];
  return `<span style="${style.filter(Boolean).join(";")}">${Bun.escapeHTML(cell.getChars() || " ")}</span>`;
}

/** Saves what the emulator shows, cell for cell, as a PNG. Needs Chromium and the DejaVu fonts. */
export async function screenshot(screen: Screen, file: string, scale = 1): Promise<void> {
  const { cols, rows, buffer } = screen.terminal;
  const defaults = screen.background === "dark" ? { fg: "#ddd", bg: "#000" } : { fg: "#111", bg: "#fff" };
  const lines = Array.from({ length: rows }, (_, y) => {
    const line = buffer.active.getLine(buffer.active.viewportY + y);
    const cells = Array.from({ length: cols }, (_, x) => line?.getCell(x)).filter((cell) => cell?.getWidth());
    return `<div>${cells.map((cell) => cellHtml(cell, defaults)).join("")}</div>`;
  });
  const css = `body{margin:0;font:14px/${CELL.height}px "DejaVu Sans Mono",monospace;background:${defaults.bg}}
    div{display:flex;height:${CELL.height}px}span{flex:none;white-space:pre}`;
  const browser = await launchChromium();
  try {
    const viewport = { width: Math.floor(cols * CELL.width), height: rows * CELL.height };
    const page = await browser.newPage({ viewport, deviceScaleFactor: scale });
    await page.setContent(`<meta charset="utf-8"><style>${css}</style>${lines.join("")}`);
    await page.screenshot({ path: file });
  } finally {
    await browser.close();
  }
}
