import type { Range, TextDocument, TextDocumentChangeEvent, Uri } from "vscode";
import { splitLines } from "../../shared/text/lines.ts";
import { type Lines, linesOf } from "../documents/lines.ts";
import { type LineEdit, traceBack } from "./trace.ts";

/** A document as it was when a comment box opened, and what has happened to it since. */
export interface Sighting {
  text: string;
  edits: LineEdit[];
  /** How many of them had come when VS Code was last asked for the box's line. It may have answered before the rest. */
  certain: number;
}

/** Covers the moment between a box's opening and our learning its line, in which a save can push it along. */
export class Sightings<Owner> {
  private readonly byOwner = new Map<Owner, Map<string, Sighting>>();

  begin(owner: Owner, documents: TextDocument[]): void {
    this.byOwner.set(
      owner,
      new Map(documents.map((one) => [`${one.uri}`, { text: one.getText(), edits: [], certain: 0 }])),
    );
  }

  notice({ document, contentChanges }: TextDocumentChangeEvent): void {
    for (const sightings of this.byOwner.values()) {
      const edits = sightings.get(`${document.uri}`)?.edits;
      for (const { range, text } of contentChanges) {
        const start = range.start.line;
        edits?.push({ start, oldEnd: range.end.line, newEnd: start + text.split("\n").length - 1 });
      }
    }
  }

  asking(owner: Owner): void {
    for (const sighting of this.byOwner.get(owner)?.values() ?? []) sighting.certain = sighting.edits.length;
  }

  wasEditedSinceAsking(owner: Owner, uri: Uri): boolean {
    const sighting = this.byOwner.get(owner)?.get(`${uri}`);
    return sighting !== undefined && sighting.edits.length > sighting.certain;
  }

  take(owner: Owner, uri: Uri): Sighting | undefined {
    const sighting = this.byOwner.get(owner)?.get(`${uri}`);
    this.forget(owner);
    return sighting;
  }

  forget(owner: Owner): void {
    this.byOwner.delete(owner);
  }
}

/** The lines of the sighted text that a box was opened on. Where an edit hides which, all that it can have been. */
export function linesSighted({ text, edits, certain }: Sighting, range: Range): Lines | undefined {
  const { first, last } = traceBack(range.end.line, edits, certain);
  const start = Math.max(0, first - (range.end.line - range.start.line));
  const overshoots = range.end.character === 0 && !range.isSingleLine;
  return linesOf(start, overshoots ? last - 1 : last, splitLines(text).length);
}
