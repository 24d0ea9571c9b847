// Installs the last commit as users do, from the registry's packages. Where this runs as root, `nobody` is the user.
import { afterAll, beforeAll, expect, test } from "bun:test";
import { execFileSync } from "node:child_process";
import { chmodSync, cpSync, existsSync, mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { PACKAGE_DIR } from "../../scripts/build-program.ts";
import { afterTest } from "../support/cleanup.ts";
import { McpAgent } from "../support/mcp.ts";
import { Repo } from "../support/repo.ts";
import { Screen } from "../support/screen.ts";
import { asPlainUser, giveToPlainUser } from "./plain-user.ts";

const INSTALL_MS = 900_000;
const work = realpathSync(mkdtempSync(join(tmpdir(), "lookover install ")));
const clone = join(work, "clone");
// `npm run` tells its children where its own package is.
const env = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !/^npm_(package|lifecycle|config_(local_prefix|prefix))/.test(name)),
);
const run = (cwd: string, program: string, ...args: string[]) =>
  execFileSync(program, args, { cwd, env, encoding: "utf8", stdio: "pipe" });
let packed: { filename: string; files: { path: string }[] };

beforeAll(() => {
  chmodSync(work, 0o755);
  run(work, "git", "clone", "--quiet", PACKAGE_DIR, clone);
  [packed] = JSON.parse(run(clone, "npm", "pack", "--json", "--pack-destination", work));
}, INSTALL_MS);

afterAll(() => rmSync(work, { recursive: true, force: true }), INSTALL_MS);

function install(prefix: string, ...what: string[]): string {
  run(work, "npm", "install", "--global", "--no-audit", "--no-fund", "--prefix", join(work, prefix), ...what);
  return join(work, prefix);
}

async function expectWorking(prefix: string): Promise<void> {
  const repo = new Repo({ "a.txt": "before\n" }, "my project").write({ "a.txt": "a real change\n" });
  const command = asPlainUser(repo, join(prefix, "bin", "lookover"));
  const screen = new Screen(repo, [], { command });
  await screen.shows("a real change");
  const agent = await McpAgent.start(repo, { command });
  await agent.review("comment_add", { path: "a.txt", line: 1, body: "from the installed tool" });
  await screen.shows("from the installed tool");
  const vsix = join(prefix, "lib/node_modules/lookover/dist/lookover.vsix");
  const setup = Bun.spawnSync([...command, "setup", "codex", "--dry-run"], { cwd: repo.root, env: repo.env });
  expect(setup.stdout.toString()).toContain(join(prefix, "lib/node_modules/lookover/bin/lookover"));
  expect(Bun.file(vsix).size).toBeGreaterThan(0);
}

test("the package holds the extension, and no test, picture or compiled program", () => {
  const paths = packed.files.map((file) => file.path);
  expect(paths).toContain("dist/lookover.vsix");
  expect(paths.filter((path) => /^(test|extension|\.ci)\/|\.test\.ts$|\.png$|^dist\/lookover$/.test(path))).toEqual([]);
});

test(
  "installed from the tarball into a folder that the user cannot write to, it opens, serves MCP and has the extension",
  async () => {
    const prefix = install("from tarball", join(work, packed.filename));
    run(work, "chmod", "-R", "a-w", prefix);
    afterTest(() => run(work, "chmod", "-R", "u+w", prefix));
    await expectWorking(prefix);
    expect(existsSync(join(prefix, "lib/node_modules/lookover/dist/lookover"))).toBe(false);
  },
  INSTALL_MS,
);

test(
  "installed from a git URL into the user's own folder, it opens, serves MCP and has the extension",
  async () => {
    const origin = realpathSync(mkdtempSync(join(tmpdir(), "lookover-origin-")));
    afterTest(() => rmSync(origin, { recursive: true, force: true }));
    run(work, "git", "clone", "--quiet", "--bare", clone, origin);
    const prefix = install("from git", "--install-links", `git+file://${origin}`);
    giveToPlainUser(prefix);
    await expectWorking(prefix);
  },
  INSTALL_MS,
);

test("without git, it says so in one line", () => {
  const repo = new Repo({ "a.txt": "a\n" });
  // The first start compiles the program, which needs the usual tools.
  run(clone, join(clone, "bin/lookover"), "--version");
  const { exitCode, stderr } = Bun.spawnSync([join(clone, "bin/lookover"), "status"], {
    cwd: repo.root,
    env: { ...repo.env, PATH: repo.home },
  });
  expect(stderr.toString()).toMatch(/^lookover: git .*install.*\n$/i);
  expect(exitCode).toBe(1);
});

test("on a platform that Bun is not built for, it says so in one line", () => {
  const bare = join(work, "no bun", "lookover");
  for (const folder of ["bin", "scripts"]) cpSync(join(clone, folder), join(bare, folder), { recursive: true });
  const { exitCode, stderr } = Bun.spawnSync([join(bare, "bin/lookover")]);
  expect(stderr.toString()).toMatch(/^lookover: no Bun for .*Linux and macOS.*\n$/);
  expect(exitCode).toBe(1);
});
