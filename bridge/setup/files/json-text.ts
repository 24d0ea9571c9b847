// Edits of JSON with comments that touch nothing but the member in question. jsonc-parser's own `modify`
// reformats the neighbouring lines, and deletes the comments beside a member that it removes.
import { getNodeValue, type Node, type ParseError, parseTree } from "jsonc-parser";
import { describeJsonError } from "../../../shared/text/json.ts";
import { splice, withEndingsOf } from "./edit.ts";

const TRIVIA = /(?:\s|\/\/[^\r\n]*|\/\*[\s\S]*?\*\/)*/y;

const endOf = (node: Node): number => node.offset + node.length;

/** The document's object. Undefined: there is nothing but blanks and comments. */
export function parseJsonTree(text: string): Node | undefined {
  const errors: ParseError[] = [];
  const root = parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  const [error] = errors;
  if (error) throw new Error(describeJsonError(text, error));
  if (root && root.type !== "object") throw new Error("it does not hold a JSON object");
  return root;
}

/** The value as `JSON.parse` would give it: the library's objects have no prototype. */
export function plainValue(node: Node | undefined): unknown {
  return node && structuredClone(getNodeValue(node));
}

/** Of two members with one name the last counts, as it does for the program that reads the file. */
export function childNamed(object: Node, key: string): Node | undefined {
  return object.children?.findLast((member) => member.children?.[0]?.value === key)?.children?.[1];
}

function commaAfter(text: string, node: Node): number | undefined {
  TRIVIA.lastIndex = endOf(node);
  TRIVIA.test(text);
  return text[TRIVIA.lastIndex] === "," ? TRIVIA.lastIndex : undefined;
}

function indentAt(text: string, offset: number): string {
  return /^[ \t]*/.exec(text.slice(text.lastIndexOf("\n", offset) + 1, offset))?.[0] ?? "";
}

function indentStep(text: string): string {
  return text.match(/^[ \t]+(?=")/gm)?.reduce((least, next) => (next.length < least.length ? next : least)) ?? "  ";
}

function render(text: string, value: unknown, indent: string): string {
  return JSON.stringify(value, null, indentStep(text)).replaceAll("\n", `\n${indent}`);
}

export function replaceValue(text: string, node: Node, value: unknown): string {
  return splice(text, node.offset, endOf(node), withEndingsOf(text, render(text, value, indentAt(text, node.offset))));
}

/** Adds a last item to a list, or with a key a last member to an object. */
export function appendChild(text: string, parent: Node, value: unknown, key?: string): string {
  const last = parent.children?.at(-1);
  const closing = endOf(parent) - 1;
  const at = text.slice(0, closing).trimEnd().length;
  const outer = indentAt(text, parent.offset);
  const lastIsOnOwnLine = last && text.slice(parent.offset, last.offset).includes("\n");
  const indent = lastIsOnOwnLine ? indentAt(text, last.offset) : outer + indentStep(text);
  const hasTrailingComma = last && commaAfter(text, last) !== undefined;
  const name = key === undefined ? "" : `${JSON.stringify(key)}: `;
  const closingLine = text.slice(at, closing).includes("\n") ? "" : `\n${outer}`;
  const lines = `\n${indent}${name}${render(text, value, indent)}${hasTrailingComma ? "," : ""}${closingLine}`;
  const added = splice(text, at, at, withEndingsOf(text, lines));
  return last && !hasTrailingComma ? splice(added, endOf(last), endOf(last), ",") : added;
}

/** Takes a list's item or an object's value out, with its key, its line and one comma. */
export function removeChild(text: string, value: Node): string {
  const child = value.parent?.type === "property" ? value.parent : value;
  const siblings = child.parent?.children ?? [];
  const previous = siblings[siblings.indexOf(child) - 1];
  const ownComma = commaAfter(text, child);
  const earlierComma = ownComma === undefined && previous ? commaAfter(text, previous) : undefined;
  let rest = ownComma === undefined ? text : splice(text, ownComma, ownComma + 1);
  // The line break before the child may be what ends a comment, so it goes only if another follows.
  const endsItsLine = /^[ \t]*\r?\n/.test(rest.slice(endOf(child)));
  rest = splice(rest, endsItsLine ? rest.slice(0, child.offset).trimEnd().length : child.offset, endOf(child));
  return earlierComma === undefined ? rest : splice(rest, earlierComma, earlierComma + 1);
}

/** Whether a list or an object holds nothing, not even a comment. */
export function isBare(text: string, node: Node): boolean {
  return node.children !== undefined && text.slice(node.offset + 1, endOf(node) - 1).trim() === "";
}
