import { existsSync, mkdirSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { logFault } from "../log.ts";

/** Keeps a text that is too long for an agent's channel where the agent can read it. */
export function saveLongText(stateDir: string, label: string, text: string): string | undefined {
  const folder = join(stateDir, "texts");
  // Ids start again after a damaged database, so the label alone could name an earlier text.
  const file = join(folder, `${label}-${Bun.hash(text).toString(36)}.md`);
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
