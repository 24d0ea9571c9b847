// What differs between Linux and macOS is in this folder, and nowhere else.
import { realpathSync } from "node:fs";

/** `LOOKOVER_SYSTEM=darwin` makes macOS's choices on Linux, which is how they are tested there. */
const isMac = (process.env.LOOKOVER_SYSTEM ?? process.platform) === "darwin";

export const SYSTEM = {
  /**
   * macOS puts all of a process's watches into one stream, which takes in everything below each path. It loses events
   * whenever a watch is added or closed, and stops without a word at a few thousand.
   */
  watchesTrees: isMac,
  /** The disk may spell a name in another case or Unicode form than git does, so git cannot be asked about that name. */
  foldsNames: isMac,
};

/** Without symlinks, and spelled as on disk: Node's plain `realpathSync` keeps the caller's case. */
export const realPath = (path: string): string => realpathSync.native(path);
