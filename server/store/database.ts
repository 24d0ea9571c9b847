import { Database } from "bun:sqlite";
import { existsSync, mkdirSync, renameSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { codeOf, Failure, messageOf } from "../../shared/errors.ts";
import { readIfThere } from "../../shared/repository-marks.ts";
import { MIGRATIONS } from "./migrations.ts";
import { fillNewDatabase } from "./new-database.ts";

// Bun keeps only 20 prepared statements unless told otherwise, and prepares any other again at each use.
Object.assign(Database, { MAX_QUERY_CACHE_SIZE: 500 });

export interface OpenedDatabase {
  db: Database;
  /** Where a damaged database was moved to. */
  setAside?: string;
}

export const databaseFile = (stateDir: string): string => join(stateDir, "review.db");

const isDamage = (error: unknown): boolean => /^SQLITE_(CORRUPT|NOTADB)/.test(codeOf(error) ?? "");

/** The error as people should read it, if it is the disk's fault. */
export function storageFailure(error: unknown, stateDir: string): Failure | undefined {
  const code = codeOf(error) ?? "";
  if (/^(SQLITE_FULL|ENOSPC|EDQUOT)/.test(code)) {
    return new Failure(
      "unavailable",
      `the disk that holds ${stateDir} is full, so nothing was saved; free some space and try again`,
    );
  }
  if (/^(SQLITE_(READONLY|CANTOPEN|IOERR)|EROFS|EACCES)/.test(code)) {
    return new Failure(
      "unavailable",
      `cannot write to ${stateDir} (${messageOf(error)}), so nothing was saved; check its permissions and free space, and try again`,
    );
  }
  return undefined;
}

/** Damage past the header shows only when its page is read, which could be in the middle of any request. */
function refuseDamage(db: Database): void {
  const finding = db.query<{ quick_check: string }, []>("PRAGMA quick_check(1)").get()?.quick_check;
  if (finding !== "ok") throw Object.assign(new Error(finding), { code: "SQLITE_CORRUPT" });
}

/** The check reads the whole file, so it is skipped for one that nothing has touched since a server closed it. */
const closedFile = (file: string): string => `${file}.closed`;

function stampOf(file: string): string | undefined {
  const stat = statSync(file, { throwIfNoEntry: false });
  return stat && `${stat.ino} ${stat.size} ${stat.ctimeMs}`;
}

export function closeDatabase(db: Database): void {
  db.run("PRAGMA wal_checkpoint(TRUNCATE)");
  db.close();
  writeFileSync(closedFile(db.filename), stampOf(db.filename) ?? "");
}

function migrate(db: Database, file: string, isAsClosed: boolean): void {
  const format = db.query<{ user_version: number }, []>("PRAGMA user_version").get()?.user_version ?? 0;
  if (format > MIGRATIONS.length) {
    throw new Failure(
      "conflict",
      `${file} was written by a newer Lookover (format ${format}); upgrade Lookover to open it`,
    );
  }
  if (format > 0 && !isAsClosed) refuseDamage(db);
  db.run("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA fullfsync = ON; PRAGMA foreign_keys = ON");
  if (format === MIGRATIONS.length) return;
  db.transaction(() => {
    if (format === 0) fillNewDatabase(db);
    else for (const step of MIGRATIONS.slice(format)) db.run(step);
    db.run(`PRAGMA user_version = ${MIGRATIONS.length}`);
  })();
}

function openAndMigrate(file: string): Database {
  const isAsClosed = readIfThere(closedFile(file)) === stampOf(file) && !Bun.file(`${file}-wal`).size;
  const db = new Database(file, { strict: true });
  try {
    migrate(db, file, isAsClosed);
    return db;
  } catch (error) {
    db.close();
    throw error;
  }
}

export function openDatabase(stateDir: string): OpenedDatabase {
  const file = databaseFile(stateDir);
  mkdirSync(stateDir, { recursive: true, mode: 0o700 });
  try {
    return { db: openAndMigrate(file) };
  } catch (error) {
    if (!isDamage(error)) throw error;
    const setAside = `${file}.damaged-${Date.now()}`;
    for (const suffix of ["", "-wal", "-shm"]) {
      if (existsSync(file + suffix)) renameSync(file + suffix, setAside + suffix);
    }
    return { db: openAndMigrate(file), setAside };
  }
}
