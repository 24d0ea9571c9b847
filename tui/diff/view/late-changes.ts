import { LruCache } from "../../../shared/lru-cache.ts";
import type { DiffLine, FileDiff, Scope } from "../../../shared/protocol/index.ts";

const FILES_KEPT = 200;

/** A changed line is known by its text and that of the line before, since its number shifts with each edit. */
function keysOf({ blocks }: FileDiff): Map<DiffLine, number> {
  const keys = new Map<DiffLine, number>();
  for (const { lines } of blocks)
    for (const [at, line] of lines.entries())
      if (line.kind !== "context")
        keys.set(line, Bun.hash.crc32(`${lines[at - 1]?.text}\n${line.kind} ${line.text}`) | 0);
  return keys;
}

/** The changes that a file gained after the person began to read it, and that have not been on the screen since. */
export class LateChanges {
  private readonly known = new LruCache<Set<number>>(FILES_KEPT);
  private readonly late = new WeakMap<FileDiff, { lines: Map<DiffLine, number>; known: Set<number> }>();

  /** Those of `drawn` are late no more. */
  noteDrawn(scope: Scope, diff: FileDiff, drawn: Iterable<DiffLine | undefined>): void {
    const { lines, known } = this.late.getOrInsertComputed(diff, () => {
      const [file, keys] = [JSON.stringify([scope, diff.path]), keysOf(diff)];
      const known = this.known.get(file) ?? this.known.set(file, new Set(keys.values()));
      return { known, lines: new Map([...keys].filter(([, key]) => !known.has(key))) };
    });
    if (lines.size === 0) return;
    for (const line of drawn) {
      const key = line && lines.get(line);
      if (!line || key === undefined) continue;
      known.add(key);
      lines.delete(line);
    }
  }

  of(diff: FileDiff): DiffLine[] {
    return [...(this.late.get(diff)?.lines.keys() ?? [])];
  }
}
