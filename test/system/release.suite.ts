// The archives, as a user with git and no Node meets them. Where this runs as root, `nobody` is that user.
import { afterAll, beforeAll, expect, test } from "bun:test";
import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { PACKAGE_DIR } from "../../scripts/build-program.ts";
import { checkMacSignature } from "../../scripts/release/mac-signature.ts";
import { AGENT_NAMES } from "../../shared/agents.ts";
import { Repo } from "../support/repo.ts";
import { KEYS, Screen } from "../support/screen.ts";
import { READY } from "../tui/plan-support.ts";
import { asPlainUser } from "./plain-user.ts";

const BUILD_MS = 600_000;
const HOST = `${process.platform}-${process.arch}`;
const archiveOf = (platform: string) => join(PACKAGE_DIR, "dist", "release", `lookover-${platform}.tar.gz`);
const work = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), "lookover release ")));
const unpacked = join(work, "unpacked");
const onlyGit = join(work, "only git");

beforeAll(() => {
  execFileSync("npm", ["run", "release", "--", HOST, "darwin-arm64"], { cwd: PACKAGE_DIR, stdio: "pipe" });
  fs.chmodSync(work, 0o755);
  for (const folder of [unpacked, onlyGit]) fs.mkdirSync(folder);
  fs.symlinkSync(Bun.which("git"), join(onlyGit, "git"));
  execFileSync("tar", ["-xzf", archiveOf(HOST), "-C", unpacked]);
}, BUILD_MS);

afterAll(() => fs.rmSync(work, { recursive: true, force: true }));

const changed = () => new Repo({ "a.txt": "before\n" }).write({ "a.txt": "a real change\n" });

async function install(repo: Repo, archive: string) {
  const script = join(PACKAGE_DIR, "dist", "release", "install.sh");
  const { exitCode, stderr } = await Bun.$`sh ${script} ${archive}`.env(repo.env).quiet().nothrow();
  return { exitCode, said: stderr.toString() };
}

test("with only git on PATH, it runs the demo and sets up every agent and Neovim", async () => {
  const repo = changed();
  repo.env.PATH = onlyGit;
  const command = asPlainUser(repo, join(unpacked, "bin", "lookover"));
  const screen = new Screen(repo, [], { command: [...command, "demo"] });
  await screen.shows(READY);
  expect(screen.text()).toMatch(/[┌╭]─+[┐╮]/);
  screen.type(KEYS.enter);
  await screen.shows("The change is in.");
  screen.type("q");
  await screen.process.exited;
  for (const target of [...AGENT_NAMES, "neovim"]) {
    const { exitCode, stderr } = Bun.spawnSync([...command, "setup", target], { cwd: repo.root, env: repo.env });
    expect({ target, exitCode, said: stderr.toString() }).toEqual({ target, exitCode: 0, said: "" });
  }
});

test("it holds the extension, and the notices of the LGPL code", () => {
  expect(Bun.file(join(unpacked, "dist/lookover.vsix")).size).toBeGreaterThan(0);
  const notices = fs.readdirSync(join(unpacked, "licenses"), { recursive: true }).join("\n");
  for (const wanted of [/libopentui\/LICENSE-FFMPEG/, /FFMPEG-SOURCE/, /^zod@.*LICENSE/m, /^vscode-languageclient@/m])
    expect(notices).toMatch(wanted);
});

test("the Mac program's signature fits, and would not if a byte changed", () => {
  const program = execFileSync("tar", ["-xzOf", archiveOf("darwin-arm64"), "bin/lookover"], { maxBuffer: 2 ** 30 });
  expect(checkMacSignature(program)).toBeGreaterThan(1000);
  program[program.length >> 1] ^= 1;
  expect(() => checkMacSignature(program)).toThrow("does not fit");
});

test("the install script refuses an archive that does not match its checksum", async () => {
  const repo = new Repo();
  const damaged = join(repo.dir, "damaged.tar.gz");
  fs.writeFileSync(damaged, "half a download");
  expect(await install(repo, damaged)).toEqual({ exitCode: 1, said: `install.sh: cannot read ${damaged}.sha256\n` });
  fs.copyFileSync(`${archiveOf(HOST)}.sha256`, `${damaged}.sha256`);
  expect((await install(repo, damaged)).said).toContain("does not match its checksum; nothing was installed");
  expect(fs.readdirSync(join(repo.home, ".local", "lib"))).toEqual([]);
});

test("installed from an address, and again under an open terminal whose server then ends, the review goes on", async () => {
  const repo = changed();
  const fetch = ({ url }) => new Response(Bun.file(join(PACKAGE_DIR, "dist", "release", new URL(url).pathname)));
  using site = Bun.serve({ hostname: "127.0.0.1", port: 0, fetch });
  expect(await install(repo, `${site.url}lookover-${HOST}.tar.gz`)).toEqual({ exitCode: 0, said: "" });
  await repo.json(["status"]);
  const screen = new Screen(repo, [], { command: [join(repo.home, ".local", "bin", "lookover")] });
  await screen.shows("a real change");
  expect(await install(repo, archiveOf(HOST))).toEqual({ exitCode: 0, said: "" });
  await repo.killServer();
  repo.write({ "a.txt": "after the upgrade\n" });
  await screen.shows("after the upgrade");
});

test("with a folder for each version and a link on PATH, terminals and plugins outlive the old folder", async () => {
  const repo = changed();
  const link = join(repo.dir, "lookover-bin", "lookover");
  const upgradeTo = (version: string) =>
    Bun.$`cp -R ${unpacked} ${version} && mkdir -p lookover-bin && ln -sf ../${version}/bin/lookover ${link}`.cwd(
      repo.dir,
    );
  repo.env.PATH = `${join(repo.dir, "lookover-bin")}:${repo.env.PATH}`;
  await upgradeTo("1.0");
  await Bun.$`${link} setup opencode`.env(repo.env).quiet();
  const screen = new Screen(repo, [], { command: [link] });
  await screen.shows("a real change");
  await upgradeTo("1.1");
  fs.rmSync(join(repo.dir, "1.0"), { recursive: true });
  await repo.killServer();
  repo.write({ "a.txt": "after the upgrade\n" });
  await screen.shows("after the upgrade");

  const { default: plugin } = await import(join(repo.home, ".config/opencode/plugins/lookover.js"));
  const hooks = await plugin.server({ directory: repo.root, worktree: repo.root, client: {} });
  expect(Object.keys(hooks.tool)).toContain("plan_review");
});
