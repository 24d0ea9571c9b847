// A forge has no way to say "only once". So all that is posted carries a hidden mark, and is looked for before it is posted again.
import { shortHash } from "../places.ts";

const MARK = /\n*<!-- lookover:([0-9a-f]{20}) -->/g;

export const keyFor = (...parts: string[]): string => shortHash(JSON.stringify(parts));
export const withMark = (text: string, key: string): string => `${text}\n\n<!-- lookover:${key} -->`.trimStart();
export const keysIn = (body: string): string[] => [...body.matchAll(MARK)].map(([, key = ""]) => key);
export const withoutMarks = (body: string): string => body.replace(MARK, "");
