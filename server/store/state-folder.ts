// Makes the state folder at a worktree's path that of the repository which is there now.
import { existsSync, mkdirSync, readdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { type Places, placesFor, rootFile } from "../../shared/places.ts";
import {
  areSameRepository,
  gitDirsOf,
  marksDir,
  marksFile,
  marksOf,
  readIfThere,
  recordedMarks,
  stateLeftBehind,
} from "../../shared/repository-marks.ts";
import { heldDir, planPlacesDir, sessionsDir, writeJson } from "../../shared/sessions/files.ts";

const PATIENCE_MS = 2000;
const POLL_MS = 10;

/** Holds the shared git directory, by which the worktrees of one repository find each other's reviews. */
export const repositoryFile = (stateDir: string): string => join(stateDir, "repository");
/** Names the state folder that this one took the place of, until the person has been told. */
export const predecessorFile = (stateDir: string): string => join(stateDir, "predecessor");

export function setMarks(stateDir: string, marks: string[]): void {
  mkdirSync(marksDir(), { recursive: true });
  for (const mark of marks) writeFileSync(join(marksDir(), mark), basename(stateDir));
  writeFileSync(marksFile(stateDir), marks.join("\n"));
}

/** No repository has this mark, so the next server sets the folder aside. */
const REPLACED = "replaced";
export const markReplaced = (stateDir: string): void => writeFileSync(marksFile(stateDir), REPLACED);
export const wasReplaced = (stateDir: string): boolean => recordedMarks(stateDir).includes(REPLACED);

/** A server ends by itself once its worktree has gone. */
async function serverHasEnded(root: string, stateDir: string): Promise<boolean> {
  const { serverProcess } = await import("../../shared/client/server-process.ts");
  for (let waited = 0; waited < PATIENCE_MS; waited += POLL_MS) {
    if (!(await serverProcess({ ...placesFor(root), stateDir }))) return true;
    await delay(POLL_MS);
  }
  return false;
}

/** A session's files name its worktree by its path, and its gate must hold in the new place too. */
function moveSessions(from: string, to: string): void {
  for (const folder of [sessionsDir(), planPlacesDir(), heldDir()].filter((each) => existsSync(each)))
    for (const name of readdirSync(folder, { recursive: true, encoding: "utf8" })) {
      const text = readIfThere(join(folder, name));
      if (text?.includes(`"root":${JSON.stringify(from)}`))
        writeJson(join(folder, name), { ...JSON.parse(text), root: to });
    }
}

function setAside(stateDir: string): string {
  const aside = `${stateDir}.aside-${Date.now()}`;
  renameSync(stateDir, aside);
  setMarks(aside, recordedMarks(aside));
  return aside;
}

/** Call it with the socket's lock held. False if the state is still held by a server at the worktree's old path. */
export async function claimStateFolder({ root, stateDir }: Places): Promise<boolean> {
  const marks = marksOf(root);
  const aside = areSameRepository(recordedMarks(stateDir), marks) ? undefined : setAside(stateDir);
  const earlier = existsSync(stateDir) ? undefined : stateLeftBehind(marks);
  const earlierRoot = earlier && readIfThere(rootFile(earlier));
  if (earlier && earlierRoot) {
    if (!(await serverHasEnded(earlierRoot, earlier))) return false;
    if (!existsSync(earlierRoot)) moveSessions(earlierRoot, root);
    renameSync(earlier, stateDir);
    rmSync(join(stateDir, "missing-since"), { force: true });
    writeFileSync(rootFile(stateDir), root);
  }
  mkdirSync(stateDir, { recursive: true });
  if (aside) writeFileSync(predecessorFile(stateDir), aside);
  if (marks.length > 0 && (earlier || !Bun.deepEquals(marks, recordedMarks(stateDir)))) {
    setMarks(stateDir, marks);
    writeFileSync(repositoryFile(stateDir), gitDirsOf(root).common);
  }
  return true;
}
