import { DiagnosticSeverity, type Range } from "vscode-languageserver";
import type { Lines } from "../../shared/text/lines.ts";
import { visible, visibleLine } from "../../shared/text/visible.ts";
import { fenced } from "../../shared/threads/body.ts";
import type { Intent } from "./intents.ts";

export const FIRST_LINE: Lines = { line: 1, endLine: 1 };

export interface Action {
  title: string;
  intent: Intent;
}

export interface Passage {
  language: "text" | "diff";
  text: string;
}

/** Something to read at a place in a document. It becomes a diagnostic and a hover. */
export interface Note extends Lines {
  passages: Passage[];
  /** Left out: it is in the hover alone. */
  severity?: DiagnosticSeverity;
  /** The messages in it that the person has not had on screen. */
  unread?: string[];
}

/** What Lookover adds to one open document: a source file, a plan or a draft. */
export interface Page {
  notes: Note[];
  actions(at: Lines): Promise<Action[]>;
}

export const prose = (text: string): Passage => ({ language: "text", text });

export function banner(text: string, severity: DiagnosticSeverity = DiagnosticSeverity.Information): Note {
  return { ...FIRST_LINE, severity, passages: [prose(text)] };
}

export function overlap(a: Lines, b: Lines): boolean {
  return a.line <= b.endLine && b.line <= a.endLine;
}

/** Helix ends a selection of whole lines at the start of the next one. */
export function linesOf({ start, end }: Range, lineCount: number): Lines {
  const endLine = end.character === 0 && end.line > start.line ? end.line : end.line + 1;
  const clamp = (line: number): number => Math.max(1, Math.min(line, lineCount));
  return { line: clamp(start.line + 1), endLine: clamp(Math.max(endLine, start.line + 1)) };
}

export function rangeOf({ line, endLine }: Lines, lines: string[] = []): Range {
  const character = lines[endLine - 1]?.length ?? 0;
  return { start: { line: line - 1, character: 0 }, end: { line: endLine - 1, character } };
}

const MOST_CONTEXT_LINES = 6;

/** Shortens what a draft is about to what fits above it. */
export function contextOf(lines: string[]): string[] {
  const more = lines.length - MOST_CONTEXT_LINES;
  return more > 1 ? [...lines.slice(0, MOST_CONTEXT_LINES), `… ${more} more lines`] : lines;
}

const EXCERPT_GRAPHEMES = 32;

/** The start of someone's text in quotes, for a menu. */
export function excerpt(text: string): string {
  const start = text.trim().slice(0, 1000).replace(/\s+/g, " ");
  const graphemes = Array.from(new Intl.Segmenter().segment(start), ({ segment }) => segment);
  const cut = graphemes.length > EXCERPT_GRAPHEMES ? "…" : "";
  return `“${visibleLine(graphemes.slice(0, EXCERPT_GRAPHEMES).join("").trimEnd())}${cut}”`;
}

export function plainText(note: Note): string {
  return visible(note.passages.map(({ text }) => text).join("\n"));
}

/** Editors render a hover as Markdown, so everything is fenced: no image loads and no link hides its target. */
export function hoverText(note: Note): string {
  return note.passages.map(({ language, text }) => fenced([visible(text)], language)).join("\n");
}
