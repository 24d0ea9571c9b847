import { isDeepStrictEqual } from "node:util";
import type { Node } from "jsonc-parser";
import { type FileEdit, merged, withEndingsOf } from "./edit.ts";
import { appendChild, childNamed, isBare, parseJsonTree, plainValue, removeChild, replaceValue } from "./json-text.ts";

/** An object of ours, such as `mcpServers.lookover`. Keys that the user added to it stay until it is removed. */
export interface JsonObject {
  at: string[];
  values: Record<string, unknown>;
}

/** Our one item in a list that the user shares, such as `hooks.Stop`. */
export interface JsonItem {
  at: string[];
  item: unknown;
  isOurs(item: unknown): boolean;
}

export type JsonEntry = JsonObject | JsonItem;

/** The deepest value on the way to `keys`, and the keys that are missing below it. */
function reach(root: Node, keys: string[]): { node: Node; missing: string[] } {
  let node = root;
  for (const [depth, key] of keys.entries()) {
    const child = node.type === "object" ? childNamed(node, key) : undefined;
    if (!child) return { node, missing: keys.slice(depth) };
    node = child;
  }
  return { node, missing: [] };
}

function find(text: string, keys: string[]): Node | undefined {
  const root = parseJsonTree(text);
  const reached = root && reach(root, keys);
  return reached?.missing.length === 0 ? reached.node : undefined;
}

function ourNode(text: string, entry: JsonEntry): Node | undefined {
  const node = find(text, entry.at);
  if (!("item" in entry)) return node;
  return node?.type === "array" ? node.children?.find((child) => entry.isOurs(plainValue(child))) : undefined;
}

function addEntry(text: string, entry: JsonEntry): string {
  const root = parseJsonTree(text);
  if (!root) return addEntry(text + withEndingsOf(text, text === "" || text.endsWith("\n") ? "{}\n" : "\n{}\n"), entry);
  const ours = ourNode(text, entry);
  const value = "item" in entry ? entry.item : merged(plainValue(ours), entry.values);
  if (ours) return isDeepStrictEqual(plainValue(ours), value) ? text : replaceValue(text, ours, value);

  const { node, missing } = reach(root, entry.at);
  const [key, ...below] = missing;
  if (node.type !== (key === undefined ? "array" : "object")) {
    const name = entry.at.slice(0, entry.at.length - missing.length).join(".");
    throw new Error(`"${name}" is not ${key === undefined ? "a list" : "an object"}`);
  }
  if (key === undefined) return appendChild(text, node, value);
  const nested = below.reduceRight((inner, name) => ({ [name]: inner }), "item" in entry ? [value] : value);
  return appendChild(text, node, nested, key);
}

function removeEntry(text: string, entry: JsonEntry): string {
  const ours = ourNode(text, entry);
  if (!ours) return text;
  let rest = removeChild(text, ours);
  for (let depth = entry.at.length; depth > 0; depth--) {
    const holder = find(rest, entry.at.slice(0, depth));
    if (holder && isBare(rest, holder)) rest = removeChild(rest, holder);
  }
  return removeEntry(rest, entry);
}

/** Entries in a JSON file, which may have comments and trailing commas. */
export function jsonFile(path: string, entries: JsonEntry[]): FileEdit {
  return {
    path,
    add: (text) => entries.reduce(addEntry, text ?? ""),
    remove: (text) => entries.reduce(removeEntry, text),
  };
}

export function parseJson(text: string): unknown {
  return plainValue(parseJsonTree(text));
}
