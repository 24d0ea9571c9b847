import { numbered, Repo } from "../support/repo.ts";
import { COMPACT, Screen, WIDE } from "../support/screen.ts";

export const SIZES = [
  ["wide", WIDE],
  ["compact", COMPACT],
];

/** `a.txt` with some of its 200 lines reworded: `line 10` becomes `line 10 changed`. */
export function reworded(...lines) {
  return numbered(200).replace(/^line (\d+)$/gm, (text, line) => (lines.includes(+line) ? `${text} changed` : text));
}

/** Three changed files. The first has diff blocks at lines 10, 60 and 150. */
export function changedRepo() {
  const repo = new Repo({ "a.txt": numbered(200), "b.txt": numbered(5, "bee"), "same.txt": numbered(9, "same") });
  return repo.write({ "a.txt": reworded(10, 60, 150), "b.txt": numbered(6, "bee"), "c/new.txt": numbered(300, "new") });
}

/** The terminal UI, with ways to read its cursor and its colours. */
export class Viewer extends Screen {
  /** The row of the diff that the cursor is on, from its mark on, with runs of spaces made one. */
  cursor() {
    const marked = this.lines().flatMap((line) => /▌(?!( *[A-Z?✓▸▾]| ) \S*[a-z…])[^▌]*$/.exec(line)?.[0] ?? []);
    return marked.at(-1)?.slice(1).replace(/\s+/g, " ").trim();
  }

  async cursorIs(wanted) {
    const holds = () => (typeof wanted === "string" ? this.cursor() === wanted : wanted.test(this.cursor() ?? ""));
    await this.until(holds, `the cursor is on ${wanted}`);
  }

  async press(keys, wanted) {
    this.type(keys);
    await this.cursorIs(wanted);
  }

  rowOf(text) {
    return this.lines().findIndex((line) => line.includes(text));
  }

  /** Where a text starts on the screen. Only narrow characters may come before it on its row. */
  find(text) {
    const y = this.rowOf(text);
    if (y < 0) throw new Error(`${text} is not on the screen:\n${this.text()}`);
    return { x: this.lines()[y].indexOf(text), y };
  }

  cell(text, offset = 0) {
    const { x, y } = this.find(text);
    return this.terminal.buffer.active.getLine(y).getCell(x + offset);
  }

  mouse(button, { x, y }, end = "M") {
    this.type(`\x1b[<${button};${x + 1};${y + 1}${end}`);
  }

  click(text) {
    const at = this.find(text);
    this.mouse(0, at);
    this.mouse(0, at, "m");
  }
}

export async function openViewer(repo, options = {}, args = []) {
  const viewer = new Viewer(repo, args, options);
  await viewer.shows(/\d+ files?/);
  await viewer.hides("loading…");
  return viewer;
}

export const threadsOf = (repo) => repo.client().request("thread/list", {});
