// `npm run record` adds new facts to the recorded interface, and a fixture for a new storage format. It takes nothing away.
import { cpSync, existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { MIGRATIONS } from "../../server/store/migrations.ts";
import { stateHome } from "../../shared/places.ts";
import { cleanUp } from "../support/cleanup.ts";
import type { Repo } from "../support/repo.ts";
import { interfaceFacts, RECORDED } from "./interface.ts";
import { playStory, readBack, storyRepo } from "./story.ts";

function sessionFiles(repo: Repo): string[] {
  const cwd = join(stateHome(repo.env), "sessions");
  return [...new Bun.Glob("*.json").scanSync({ cwd, absolute: true })].sort();
}

async function recordFormat(folder: string): Promise<void> {
  const repo = storyRepo();
  await playStory(repo);
  await repo.stopServer();
  const filter = (path: string) =>
    !/\/(worktree|marks|repository|review\.db\.closed|server\.(log|lock|pid))$/.test(path);
  cpSync(repo.places.stateDir, join(folder, "state"), { recursive: true, filter });
  const sessions = sessionFiles(repo).map((file) => ({ ...JSON.parse(readFileSync(file, "utf8")), root: "" }));
  writeFileSync(join(folder, "sessions.json"), `${JSON.stringify(sessions, null, 2)}\n`);
  writeFileSync(join(folder, "holds.json"), `${JSON.stringify(await readBack(repo), null, 2)}\n`);
}

try {
  const earlier = existsSync(RECORDED) ? readFileSync(RECORDED, "utf8").trimEnd().split("\n") : [];
  writeFileSync(RECORDED, `${[...new Set([...earlier, ...(await interfaceFacts())])].sort().join("\n")}\n`);
  const folder = join(import.meta.dir, "formats", String(MIGRATIONS.length));
  if (!existsSync(folder)) await recordFormat(folder);
} finally {
  await cleanUp();
}
