import { Failure } from "../../../shared/errors.ts";
import { LruCache } from "../../../shared/lru-cache.ts";
import type { Block, Scope } from "../../../shared/protocol/index.ts";
import { versioned } from "../../files/texts.ts";
import type { Store } from "../../store/store.ts";
import { blocksOf, parseHunks, partialText } from "../common/blocks.ts";
import { DiffCache } from "../common/diff-cache.ts";
import type { LoadedDiff, LoadOptions } from "../common/file-diff.ts";
import { mostPatchBytes } from "../common/file-diff.ts";
import { once } from "../common/once.ts";
import type { Listing, Row } from "../common/rows.ts";
import { fixedListing } from "../common/rows.ts";
import type { ScopeResolvers, Source, State } from "../common/source.ts";
import { loadedStates } from "../common/source.ts";

function changesMoreThanWhitespace({ lines }: Block): boolean {
  const side = (other: string): string =>
    lines.flatMap(({ kind, text }) => (kind === other ? [] : text.replace(/\s/g, ""))).join("\n");
  return side("added") !== side("removed");
}

function fromPatch(row: Row, hunks: string, mostBytes: number): LoadedDiff {
  const { counts } = row;
  if (counts?.binary) return { blocks: [], hunks: "", counts };
  const blocks = blocksOf(parseHunks(hunks));
  const texts = {
    old: row.old && versioned(partialText(blocks, "oldLine")),
    new: row.new && versioned(partialText(blocks, "newLine")),
  };
  const tooLarge = Buffer.byteLength(hunks) > mostBytes;
  return tooLarge ? { blocks: [], hunks: "", counts, tooLarge, ...texts } : { blocks, hunks, counts, ...texts };
}

/** Patches that clients loaded. A patch has no whole files, so its texts hold only the lines that it quotes. */
export class PatchSource implements Source {
  readonly scopes: ScopeResolvers = {
    patch: ({ id, name }) => ({
      ...loadedStates(id),
      label: `Patch ${name}`,
    }),
  };
  private readonly listings = new LruCache<Promise<unknown>>(8);
  private readonly diffs = new DiffCache(async (row, options) => {
    const whole = fromPatch(row, row.hunks ?? "", mostPatchBytes(options));
    if (!options.ignoreWhitespace || !whole.old || !whole.new) return whole;
    const blocks = whole.blocks.filter(changesMoreThanWhitespace).map((block, at) => ({ ...block, index: at + 1 }));
    return { ...whole, blocks };
  });

  constructor(private readonly store: Store) {}

  /** Stores a patch, unless it is refused, and returns its scope. */
  async load(text: string, name: string): Promise<Scope> {
    const id = versioned(text).version;
    await this.listing(id, text);
    const upsert = "INSERT INTO patches VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET at = excluded.at";
    this.store.db.run(upsert, [id, text, Date.now()]);
    return { kind: "patch", id, name };
  }

  changes(from: State): Promise<Listing> {
    if (from.kind !== "loaded") throw new Error(`a patch has no ${from.kind}`);
    return this.listing(from.id);
  }

  diff(row: Row, options?: LoadOptions): Promise<LoadedDiff> {
    return this.diffs.load(row, options);
  }

  async read(): Promise<undefined> {
    return undefined;
  }

  forgetOlderThan(time: number): void {
    this.store.db.run("DELETE FROM patches WHERE at < ?", [time]);
  }

  private listing(id: string, given?: string): Promise<Listing> {
    return once(this.listings, id, async () => {
      const text =
        given ?? this.store.db.query<{ text: string }, [string]>("SELECT text FROM patches WHERE id = ?").get(id)?.text;
      if (text === undefined)
        throw new Failure("not-found", "that patch is no longer kept; load it again with --patch-file");
      const { readPatch } = await import("./patch-text.ts");
      const { rows, skipped } = readPatch(text);
      return fixedListing(rows, async () => undefined, skipped);
    });
  }
}
