import { isDeepStrictEqual } from "node:util";
import { parse, stringify, TomlError } from "smol-toml";
import { type FileEdit, isTable, merged, splice, valueAt, withEndingsOf } from "./edit.ts";

/** A `[table]` or `[[item]]`, from its header to the end of its last value. Comments after it belong to what follows. */
export interface TomlSection {
  keys: string[];
  start: number;
  end: number;
}

/** A table of ours, such as `mcp_servers.lookover`. Keys that the user added to it stay until it is removed. */
export interface TomlTable {
  at: string[];
  values: Record<string, unknown>;
}

export function parseToml(text: string): Record<string, unknown> {
  try {
    return structuredClone(parse(text, { integersAsBigInt: "asNeeded" }));
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    const cause = error.message.split("\n")[0]?.replace("Invalid TOML document: ", "");
    throw new Error(`line ${error.line} is not TOML (${cause})`);
  }
}

function parses(text: string): boolean {
  try {
    parseToml(text);
    return true;
  } catch {
    return false;
  }
}

function headerKeys(table: unknown): string[] {
  const [entry] = isTable(table) ? Object.entries(table) : [];
  return entry ? [entry[0], ...headerKeys(entry[1])] : [];
}

export function tomlSections(text: string): TomlSection[] {
  parseToml(text);
  const headers: Omit<TomlSection, "end">[] = [];
  for (const { 0: line, index } of text.matchAll(/^[ \t]*\[[^\r\n]*/gm)) {
    // Inside a string or a list of several lines, what comes before such a line is not whole.
    if (parses(text.slice(headers.at(-1)?.start, index))) {
      headers.push({ keys: headerKeys(parseToml(line)), start: index });
    }
  }
  return headers.map(({ keys, start }, index) => {
    const lines = text.slice(start, headers[index + 1]?.start).split(/(?<=\n)/);
    while (/^\s*(#|$)/.test(lines.at(-1) ?? "end") && parses(lines.slice(0, -1).join(""))) lines.pop();
    return { keys, start, end: start + lines.join("").length };
  });
}

/** Adds sections at the end, after an empty line. */
export function appendToml(text: string, sections: string): string {
  const gap = text === "" ? "" : text.endsWith("\n") ? "\n" : "\n\n";
  return text + withEndingsOf(text, gap + sections);
}

/** Takes a section out, with the empty line before it. */
export function removeSection(text: string, { start, end }: TomlSection): string {
  return text.slice(0, start).replace(/(?<=\n)\r?\n$/, "") + text.slice(end);
}

function sectionsUnder(text: string, at: string[]): TomlSection[] {
  return tomlSections(text).filter(({ keys }) => at.every((key, depth) => keys[depth] === key));
}

function removeTable(text: string, { at }: TomlTable): string {
  const rest = sectionsUnder(text, at).reduceRight(removeSection, text);
  if (valueAt(parseToml(rest), at) !== undefined) throw new Error(`${at.join(".")} is not a [table] of its own`);
  return rest;
}

function addTable(text: string, table: TomlTable): string {
  const present = valueAt(parseToml(text), table.at);
  const values = merged(present, table.values);
  if (isDeepStrictEqual(present, values)) return text;
  const written = `${stringify(table.at.reduceRight((inner, key) => ({ [key]: inner }), values)).trim()}\n`;
  const [first, ...others] = sectionsUnder(text, table.at);
  const added = first
    ? splice(others.reduceRight(removeSection, text), first.start, first.end, withEndingsOf(text, written))
    : appendToml(text, written);
  if (!parses(added)) throw new Error(`[${table.at.join(".")}] cannot be added, as ${table.at[0]} is written inline`);
  return added;
}

/** Tables in a TOML file. They are found by their headers, as programs that rewrite the file move comments about. */
export function tomlFile(path: string, tables: TomlTable[]): FileEdit {
  return {
    path,
    add: (text) => tables.reduce(addTable, text ?? ""),
    remove: (text) => tables.reduce(removeTable, text),
  };
}
