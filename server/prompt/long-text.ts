import { existsSync, mkdirSync, readdirSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { KEPT_MS } from "../../shared/limits.ts";
import { logFault } from "../log.ts";

const folderIn = (stateDir: string): string => join(stateDir, "texts");

/** Keeps a text that is too long for an agent's channel where the agent can read it. */
export function saveLongText(stateDir: string, label: string, text: string): string | undefined {
  const folder = folderIn(stateDir);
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

/** They are copies of what the database holds, and are written again when they are next named. */
export function pruneLongTexts(stateDir: string, now: number): void {
  const folder = folderIn(stateDir);
  for (const name of existsSync(folder) ? readdirSync(folder) : []) {
    if (now - statSync(join(folder, name)).mtimeMs > KEPT_MS) rmSync(join(folder, name));
  }
}
