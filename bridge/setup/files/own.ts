import { type FileEdit, withEndingsOf } from "./edit.ts";

/** Goes into a comment of each file that is wholly ours. Taking it out makes the file the user's. */
export const OWN_MARK = "Written by `lookover setup`";

/** A whole file, whose `content` holds `OWN_MARK`. Somebody else's file of that name is left alone. */
export function ownFile(path: string, content: string): FileEdit {
  return {
    path,
    add: (text) => (text === undefined || text.includes(OWN_MARK) ? withEndingsOf(text ?? "", content) : text),
    remove: (text) => (text.includes(OWN_MARK) ? undefined : text),
  };
}
