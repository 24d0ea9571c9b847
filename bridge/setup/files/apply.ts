import { createPatch } from "@pierre/patches";
import { Failure, messageOf } from "../../../shared/errors.ts";
import { splitLines } from "../../../shared/text/lines.ts";
import type { Finding, SetupOptions } from "../target.ts";
import { behindLinks, missingFolders, readContent, removeEmptyFolders, type Write, writeAll } from "./disk.ts";
import type { FileEdit, FileText } from "./edit.ts";
import { readUndo, type Undo, undoFile, undoFolder, undoFor, undone } from "./undo.ts";

const BOM = "\uFEFF";

interface Change {
  path: string;
  before: FileText;
  after: FileText;
  undo: Undo | undefined;
  /** The file is somebody else's, so it did not get what we would have written. */
  foreign?: boolean;
}

function keepingBom(content: string, edit: (text: string) => FileText): FileText {
  const bom = content.startsWith(BOM) ? BOM : "";
  const text = edit(content.slice(bom.length));
  return text === undefined ? undefined : bom + text;
}

function withoutOurs(edit: FileEdit, content: FileText, undo: Undo | undefined): FileText {
  if (content === undefined) return undefined;
  const exact = undone(content, undo);
  if (exact) return exact.original;
  const rest = keepingBom(content, edit.remove);
  return undo?.existed === false && /^\s*(\{\s*\}\s*)?$/.test(rest ?? "") ? undefined : rest;
}

function planChange(edit: FileEdit, remove: boolean): Change {
  const { path } = edit;
  const before = readContent(path);
  const undo = readUndo(path);
  if (remove) return { path, before, after: withoutOurs(edit, before, undo), undo };
  const after = before === undefined ? edit.add(undefined) : keepingBom(before, edit.add);
  if (after === undefined) return { path, before, after, undo };
  if (after === before) return { path, before, after, undo, foreign: keepingBom(after, edit.remove) === after };
  const folders = [...new Set([...(undo?.folders ?? []), ...missingFolders(behindLinks(path))])];
  return { path, before, after, undo: undoFor(after, withoutOurs(edit, before, undo), folders) };
}

function planOrRefuse(edit: FileEdit, remove: boolean): Change {
  try {
    return planChange(edit, remove);
  } catch (error) {
    throw new Failure("invalid", `${edit.path}: ${messageOf(error)}; nothing was changed, so mend it and try again`);
  }
}

function describe({ path, before, after }: Change, dryRun: boolean): string[] {
  const verb = before === undefined ? "create" : after === undefined ? "remove" : "change";
  if (!dryRun) return [`${verb[0]?.toUpperCase()}${verb.slice(1)}d ${path}`];
  if (after === undefined) return [`Would remove ${path}`];
  return [`Would ${verb} ${path}`, ...splitLines(createPatch(path, before ?? "", after, "", "", HUNKS_ONLY))];
}

const HUNKS_ONLY = { context: 0, headerOptions: {} };

/**
 * Adds our entries to the files, or with `remove` takes them out: in all of them or in none. A file that nobody
 * changed since setup comes back byte for byte. Returns the lines to print.
 */
export function applyEdits(edits: FileEdit[], { dryRun, remove }: Pick<SetupOptions, "dryRun" | "remove">): string[] {
  const planned = edits.map((edit) => planOrRefuse(edit, remove));
  const changes = planned.filter(({ before, after }) => before !== after);
  if (!dryRun) {
    const records: Write[] = remove
      ? planned.map(({ path }) => ({ path: undoFile(path), content: undefined }))
      : changes.map(({ path, undo }) => ({ path: undoFile(path), content: JSON.stringify(undo) }));
    writeAll([...records, ...changes.map(({ path, after }) => ({ path, content: after }))]);
    if (remove) removeEmptyFolders([undoFolder(), ...planned.flatMap(({ undo }) => undo?.folders ?? [])]);
  }
  return [
    ...changes.flatMap((change) => describe(change, dryRun)),
    ...planned.filter(({ foreign }) => foreign).map(({ path }) => `Left ${path} alone: it is not Lookover's`),
    ...(changes.length > 0 ? [] : [remove ? "Nothing to remove" : "Already set up: nothing to change"]),
  ];
}

/** A file's text without its byte order mark. Undefined: there is no such file. */
export function readText(path: string): FileText {
  return readContent(path)?.replace(/^\uFEFF/, "");
}

/** Whether any file holds an entry of ours, and what is wrong with each. `command` is the one that sets them up. */
export function inspectEdits(edits: FileEdit[], command: string): { installed: boolean; faults: Finding[] } {
  let installed = false;
  const unreadable: Finding[] = [];
  const incomplete: Finding[] = [];
  for (const { path, add, remove } of edits) {
    try {
      const text = readText(path);
      const hasOurs = text !== undefined && remove(text) !== text;
      installed ||= hasOurs;
      if (add(text) === text) continue;
      const fault = text === undefined ? "is missing" : hasOurs ? "is out of date" : "lacks Lookover's entries";
      incomplete.push({ ok: false, text: `${path} ${fault}`, fix: `run \`${command}\`` });
    } catch (error) {
      // Our entries may be in there, but what setup once wrote is the only sign of them.
      installed ||= readUndo(path) !== undefined;
      unreadable.push({ ok: false, text: `${path}: ${messageOf(error)}`, fix: `mend it, then run \`${command}\`` });
    }
  }
  return { installed, faults: installed ? [...unreadable, ...incomplete] : [] };
}
