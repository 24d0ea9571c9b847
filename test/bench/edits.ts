// Edits after which every line's fate is known: each new line remembers which old lines it holds.
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";

export type Line = { text: string; holds: number[] };
/** The files that one file becomes. Nothing if the edit does not suit it. */
export type Edit = (path: string, lines: Line[]) => Record<string, Line[]> | undefined;

const BIOME = join(import.meta.dir, "../../node_modules/.bin/biome");
/** Marks the lines whose words an edit changed. Their comments may be stale. */
export const REWORDED = "Renamed";

export const linesOf = (text: string): Line[] =>
  text.split("\n").map((one, index) => ({ text: one, holds: [index + 1] }));
export const textOf = (lines: Line[]): string => lines.map(({ text }) => text).join("\n");
const fresh = (text: string): Line => ({ text, holds: [] });
const wordsOf = (text: string): string[] => text.match(/\w+/g) ?? [];

/** Where each top-level function, class or test starts, and where the next thing does. */
export function blocksOf(lines: Line[]): [number, number][] {
  const starts = /^((export )?(async )?(function|class) |test\().*\{$/;
  return lines.flatMap(({ text }, start) => {
    if (!starts.test(text)) return [];
    const close = lines.findIndex(
      (line, index) => index > start && (/^\}\)?;?$/.test(line.text) || starts.test(line.text)),
    );
    return lines[close]?.text.startsWith("}") ? [[start, close + 2]] : [];
  });
}

/** Follows the words through a change that keeps them all, in order. */
export function reformatted(lines: Line[], text: string): Line[] | undefined {
  if (wordsOf(text).join() !== wordsOf(textOf(lines)).join()) return undefined;
  const origins = lines.flatMap((line) => wordsOf(line.text).map(() => line.holds));
  return text.split("\n").map((one) => ({ text: one, holds: origins.splice(0, wordsOf(one).length).flat() }));
}

export const format =
  (...flags: string[]): Edit =>
  (path, lines) => {
    const options = { cwd: tmpdir(), input: textOf(lines), encoding: "utf8" } as const;
    // For a file that it cannot parse, Biome prints nothing, and so the file is left out.
    const after = reformatted(lines, spawnSync(BIOME, ["format", "--stdin-file-path=a.ts", ...flags], options).stdout);
    return after && { [path]: after };
  };

export const renameThree: Edit = (path, lines) => {
  const uses = Map.groupBy(textOf(lines).match(/(?<=[(. ])[a-z]\w{3,}(?=[.,)])/g) ?? [], (name) => name);
  const names = [...uses.keys()].sort((a, b) => uses.get(b).length - uses.get(a).length).slice(0, 3);
  const pattern = new RegExp(`\\b(${names.join("|")})\\b`, "g");
  return { [path]: lines.map((line) => ({ ...line, text: line.text.replace(pattern, `$1${REWORDED}`) })) };
};

export const moveLargest: Edit = (path, lines) => {
  const [[start, end]] = blocksOf(lines).sort((a, b) => b[1] - b[0] - (a[1] - a[0]));
  return {
    [path]: lines.toSpliced(start, end - start),
    [`moved/${path}`]: [fresh("// moved"), ...lines.slice(start, end)],
  };
};

export const splitInTwo: Edit = (path, lines) => {
  const blocks = blocksOf(lines);
  const [middle] = blocks[blocks.length >> 1];
  return { [path.replace("/", "/top-")]: lines.slice(0, middle), [path.replace("/", "/rest-")]: lines.slice(middle) };
};

export const copyTests: Edit = (path, lines) => {
  let after = lines;
  for (const [index, [start, end]] of [...blocksOf(lines).entries()].reverse()) {
    const copy = lines.slice(start, end).map(({ text }) => fresh(text.replace(/^test\(./, "$&again, ")));
    if (index % 3 === 0) after = after.toSpliced(index % 2 ? start : end, 0, ...copy);
  }
  return { [path]: after };
};

export function swapped(lines: Line[], [a, b]: number[], [c, d]: number[]): Line[] {
  return [[0, a], [c, d], [b, c], [a, b], [d]].flatMap(([start, end]) => lines.slice(start, end));
}

export const swapTests: Edit = (path, lines) => {
  const blocks = blocksOf(lines);
  const first = lines.length % (blocks.length - 1);
  return { [path]: swapped(lines, blocks[first], blocks[first + 1]) };
};

const SETTINGS = ["restart: on-failure", "logging:", "  driver: local", "depends_on:", "  - database"];

/** A YAML file of six entries that differ only in their names. */
export function yamlEntries(seed: number): Line[] {
  const entry = (index: number) => [
    `  job${seed}${index}:`,
    ...[`command: run ${index}`, ...SETTINGS].map((one) => `    ${one}`),
  ];
  return linesOf(["jobs:", ...[0, 1, 2, 3, 4, 5].flatMap(entry), ""].join("\n"));
}

export const swapEntries: Edit = (path, lines) => {
  const start = 1 + 7 * (Bun.hash.xxHash32(path) % 5);
  return { [path]: swapped(lines, [start, start + 7], [start + 7, start + 14]) };
};

export type Place = { path: string; line: number };

/** An edit made to many files, with a comment on each line that has a word in it. */
export class Trial {
  readonly before: Record<string, string> = {};
  readonly after: Record<string, string> = {};
  /** `homes` are the lines that hold a comment's code afterwards. */
  readonly comments: (Place & { homes: (Place & Line)[] })[] = [];

  constructor(files: Record<string, Line[]>, edit: Edit) {
    for (const [path, lines] of Object.entries(files)) {
      const edited = Object.entries(edit(path, lines) ?? {});
      if (edited.length === 0) continue;
      this.before[path] = textOf(lines);
      for (const [name, now] of edited) this.after[name] = textOf(now);
      const all = edited.flatMap(([name, now]) => now.map((one, index) => ({ ...one, path: name, line: index + 1 })));
      for (const [index, { text }] of lines.entries()) {
        if (/\w/.test(text))
          this.comments.push({ path, line: index + 1, homes: all.filter(({ holds }) => holds.includes(index + 1)) });
      }
    }
  }

  /** `shown` is where the comment with this index is live, if it is. */
  verdict(index: number, shown: Place | undefined): "right" | "wrong" | "missed" {
    const { homes } = this.comments[index];
    if (shown) return homes.some(({ path, line }) => path === shown.path && line === shown.line) ? "right" : "wrong";
    return homes.some(({ text }) => text.includes(REWORDED)) ? "right" : "missed";
  }
}

const FILES_PER_EDIT = 12;

/** Files of a middling size with several blocks, spread evenly over a folder. */
export function sampleOf(folder: string, name: RegExp): Record<string, Line[]> {
  const usable = [...new Bun.Glob("**/*").scanSync(folder)]
    .filter((path) => name.test(path))
    .sort()
    .map((path) => ({ name: basename(path), lines: linesOf(readFileSync(join(folder, path), "utf8")) }))
    .filter(({ lines }) => lines.length > 80 && lines.length < 600 && blocksOf(lines).length >= 2);
  const chosen = usable.filter((_, index) => index % Math.ceil(usable.length / FILES_PER_EDIT) === 0);
  return Object.fromEntries(chosen.map(({ name, lines }, index) => [`d${index}/${name}`, lines]));
}

export function editsOf(
  source: Record<string, Line[]>,
  tests: Record<string, Line[]>,
): Record<string, [Record<string, Line[]>, Edit]> {
  const yaml = Object.fromEntries([0, 1, 2, 3, 4, 5, 6, 7].map((seed) => [`d${seed}/jobs.yml`, yamlEntries(seed)]));
  return {
    "A formatter, at 70 columns": [source, format("--line-width=70")],
    "A formatter, with other quotes and with semicolons": [tests, format("--line-width=110")],
    "A formatter, without semicolons": [
      source,
      format("--semicolons=as-needed", "--javascript-formatter-quote-style=single"),
    ],
    "Three names changed": [source, renameThree],
    "A function moved to another file": [source, moveLargest],
    "A file split in two": [source, splitInTwo],
    "Tests copied under new names": [tests, copyTests],
    "Two tests swapped": [tests, swapTests],
    "Two YAML entries swapped": [yaml, swapEntries],
  };
}
