import { dirname, join } from "node:path";
import { configFile } from "./places.ts";

/** What `lookover setup vscode` leaves for the extension, since editors start without the shell's environment. */
export interface VscodeLaunch {
  program: string;
  home?: string;
}

/** LOOKOVER_HOME does not move this file: it is how the extension learns of that variable. */
export function vscodeLaunchFile(): string {
  return join(dirname(configFile({})), "vscode.json");
}
