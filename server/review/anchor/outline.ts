import { BLANK, type Fingerprint } from "./fingerprint.ts";

const BLANK_ID = 0;
const START_ID = 1;
const END_ID = 2;

/**
 * A text as the matcher sees it. Lines count from 1, and the file's start and end are lines of their own, 0 and `end`,
 * so that they hold their neighbours as any other line does.
 */
export class Outline {
  readonly end: number;
  private readonly ids: Int32Array;
  private readonly depths: Uint8Array;
  private readonly parents: Int32Array;
  private readonly counts: number[] = [];

  /** Equal lines get equal ids in both. */
  static pair(from: Fingerprint, to: Fingerprint): [Outline, Outline] {
    const idsByHash = new Map<number, number>([
      [BLANK, BLANK_ID],
      [-START_ID, START_ID],
      [-END_ID, END_ID],
    ]);
    return [new Outline(from, idsByHash), new Outline(to, idsByHash)];
  }

  private constructor(
    private readonly fingerprint: Fingerprint,
    idsByHash: Map<number, number>,
  ) {
    this.end = fingerprint.hashes.length + 1;
    this.ids = new Int32Array(this.end + 1);
    this.ids[0] = START_ID;
    this.ids[this.end] = END_ID;
    fingerprint.hashes.forEach((hash, index) => {
      let id = idsByHash.get(hash);
      if (id === undefined) {
        id = idsByHash.size;
        idsByHash.set(hash, id);
      }
      this.ids[index + 1] = id;
    });
    for (const id of this.ids) this.counts[id] = this.countOf(id) + 1;
    this.depths = new Uint8Array(this.end + 1);
    for (let line = this.end - 1; line > 0; line--) {
      this.depths[line] = this.isBlank(line) ? this.depth(line + 1) : (fingerprint.depths[line - 1] ?? 0);
    }
    this.parents = new Int32Array(this.end + 1);
    for (let line = 1, above = 0; line < this.end; line++) {
      let parent = above;
      while (parent > 0 && this.depth(parent) >= this.depth(line)) parent = this.parent(parent);
      this.parents[line] = parent;
      if (!this.isBlank(line)) above = line;
    }
  }

  id(line: number): number {
    return this.ids[line] ?? -1;
  }

  /** Gives a line another id. Its former twins still count it, and with `keepsTwins` it still counts them. */
  rename(line: number, id: number, keepsTwins: boolean): void {
    const former = keepsTwins ? this.countOf(this.id(line)) : 0;
    this.ids[line] = id;
    this.counts[id] = Math.max(former, this.countOf(id) + 1);
  }

  role(line: number): number {
    return this.fingerprint.roles[line - 1] ?? 0;
  }

  countOf(id: number): number {
    return this.counts[id] ?? 0;
  }

  weight(line: number): number {
    return this.fingerprint.weights[line - 1] ?? 0;
  }

  isBlank(line: number): boolean {
    return this.ids[line] === BLANK_ID;
  }

  /** A blank line is as deep as what follows it. */
  depth(line: number): number {
    return this.depths[line] ?? 0;
  }

  /** The line that this one is indented under, or 0 at the top level. */
  parent(line: number): number {
    return this.parents[line] ?? 0;
  }

  isInside(line: number, ancestor: number): boolean {
    let above = this.parent(line);
    while (above > ancestor) above = this.parent(above);
    return above === ancestor;
  }

  /** The nearest line above (-1) or below (1) that is not blank. */
  neighbour(line: number, step: -1 | 1): number {
    let next = line + step;
    while (this.isBlank(next)) next += step;
    return next;
  }
}
