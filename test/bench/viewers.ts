import { execFileSync } from "node:child_process";
import { LOOKOVER } from "../support/repo.ts";

export interface Viewer {
  name: string;
  command: string[];
  env?: Record<string, string>;
  /** Files under its HOME. */
  settings?: Record<string, string>;
  nextFileKey?: string;
  /** Shows a save at once, without a key. */
  watches?: boolean;
}

export const OURS: Viewer = { name: "Lookover", command: [LOOKOVER], nextFileKey: "n", watches: true };

// Each shows what Lookover does where it can, the working tree with untracked files, and checks for no update.
const PEERS: Viewer[] = [
  {
    name: "hunk",
    command: ["hunk", "diff", "--watch"],
    env: { HUNK_DISABLE_UPDATE_NOTICE: "1" },
    nextFileKey: ".",
    watches: true,
  },
  { name: "revdiff", command: ["revdiff", "--untracked"], nextFileKey: "n" },
  {
    name: "lazygit",
    command: ["lazygit"],
    settings: {
      ".config/lazygit/config.yml": "disableStartupPopups: true\nupdate:\n  method: never\ngit:\n  autoFetch: false\n",
    },
  },
];

export function installedViewers(): Viewer[] {
  return [OURS, ...PEERS.filter((peer) => Bun.which(peer.command[0]))];
}

export function versionOf(viewer: Viewer): string {
  return execFileSync(viewer.command[0], ["--version"], { encoding: "utf8" }).trim();
}
