import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterTest } from "./cleanup.ts";

export function tempDir(): string {
  const dir = realpathSync(mkdtempSync(join(tmpdir(), "lookover-test-")));
  afterTest(() => rmSync(dir, { recursive: true, force: true }));
  return dir;
}
