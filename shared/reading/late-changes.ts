import { LruCache } from "../lru-cache.ts";
import type { DiffLine, FileDiff, Scope } from "../protocol/index.ts";

const FILES_KEPT = 200;

type Key = string | number;

/** One diff's late lines, and the keys of its file's lines that are not late. */
interface Comparison {
  lines: Map<DiffLine, Key>;
  known: Set<Key>;
}

export const LATE_CHANGE_NOTICE = "this changed out of sight while you read";

/** The changes that a file gained after the person began to read it, and that have not been on the screen since. */
export class LateChanges {
  private readonly known = new LruCache<Set<Key>>(FILES_KEPT);
  private readonly late = new WeakMap<FileDiff, Comparison>();

  /** `shorten` is a hash, which saves keeping the lines. */
  constructor(private readonly shorten: (text: string) => Key = (text) => text) {}

  /** Those of `drawn` are late no more. */
  noteDrawn(scope: Scope, diff: FileDiff, drawn: Iterable<DiffLine | undefined>): void {
    const { lines, known } = this.compare(scope, diff);
    if (lines.size === 0) return;
    for (const line of drawn) {
      const key = line && lines.get(line);
      if (!line || key === undefined) continue;
      known.add(key);
      lines.delete(line);
    }
  }

  /** The person was taken to this line, and can read on. So the next stop is in another block. */
  noteLedTo(scope: Scope, diff: FileDiff, line: DiffLine | undefined): void {
    this.noteDrawn(scope, diff, diff.blocks.find(({ lines }) => line && lines.includes(line))?.lines ?? []);
  }

  of(scope: Scope, diff: FileDiff): DiffLine[] {
    return [...this.compare(scope, diff).lines.keys()];
  }

  /** A changed line is known by its text and that of the line before, since its number shifts with each edit. */
  private compare(scope: Scope, diff: FileDiff): Comparison {
    const compared = this.late.get(diff);
    if (compared) return compared;
    const keys = new Map<DiffLine, Key>();
    for (const { lines } of diff.blocks)
      for (const [at, line] of lines.entries())
        if (line.kind !== "context") keys.set(line, this.shorten(`${lines[at - 1]?.text}\n${line.kind} ${line.text}`));
    const file = JSON.stringify([scope, diff.path]);
    const known = this.known.get(file) ?? this.known.set(file, new Set(keys.values()));
    const late = { known, lines: new Map([...keys].filter(([, key]) => !known.has(key))) };
    this.late.set(diff, late);
    return late;
  }
}
