import { existsSync, mkdirSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { logFault } from "../log.ts";

/** Keeps a text that is too long for an agent's channel where the agent can read it. A name stands for one text. */
export function saveLongText(stateDir: string, name: string, text: string): string | undefined {
  const folder = join(stateDir, "texts");
  const file = join(folder, name);
  if (existsSync(file)) return file;
  try {
    mkdirSync(folder, { recursive: true });
    writeFileSync(`${file}.part`, `${text}\n`);
    renameSync(`${file}.part`, file);
    return file;
  } catch (error) {
    logFault(error);
    return undefined;
  }
}
