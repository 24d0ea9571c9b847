// `npm run release [-- PLATFORM...]` writes dist/release/lookover-PLATFORM.tar.gz and its checksum.
import { createHash } from "node:crypto";
import { cpSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { buildExtension } from "../build-extension.ts";
import { compile, PACKAGE_DIR } from "../build-program.ts";
import { writeLicences } from "./licences.ts";
import { checkMacSignature } from "./mac-signature.ts";
import { fetchPackage, PLATFORMS, type Platform } from "./platforms.ts";

const RELEASES = join(PACKAGE_DIR, "dist", "release");
/** Agents load these themselves, by the same paths as in the npm package. */
const PLUGINS = ["bridge/hooks/opencode/plugin.ts", "bridge/agents/pi/extension.ts"];

async function assemble(platform: Platform, folder: string, downloads: string): Promise<void> {
  const { bun, library } = PLATFORMS[platform];
  const [runtime, openTui] = await Promise.all([
    fetchPackage(bun, downloads),
    fetchPackage(`@opentui/core-${platform}`, downloads),
  ]);
  const program = join(folder, "bin", "lookover");
  await compile(program, [], {
    target: `bun-${platform}`,
    runtime: join(runtime, "bin", "bun"),
    openTui,
    library: join("lib", library),
  });
  if (platform === "darwin-arm64")
    console.log(`The signature fits all ${checkMacSignature(readFileSync(program))} pages.`);
  cpSync(join(openTui, library), join(folder, "lib", library));
  for (const plugin of PLUGINS) {
    const { outputs } = await Bun.build({ entrypoints: [join(PACKAGE_DIR, plugin)], target: "node" });
    for (const output of outputs) await Bun.write(join(folder, plugin), output);
  }
  for (const file of ["LICENSE", "README.md", "dist/lookover.vsix", ...new Bun.Glob("docs/*.md").scanSync(PACKAGE_DIR)])
    cpSync(join(PACKAGE_DIR, file), join(folder, file));
  await writeLicences(join(folder, "licenses"), openTui);
}

async function release(platform: Platform): Promise<void> {
  const work = mkdtempSync(join(tmpdir(), "lookover-release-"));
  const [folder, name] = [join(work, "archive"), `lookover-${platform}.tar.gz`];
  try {
    await assemble(platform, folder, work);
    await Bun.$`tar -czf ${join(RELEASES, name)} ${readdirSync(folder).sort()}`.cwd(folder);
  } finally {
    rmSync(work, { recursive: true });
  }
  const archive = readFileSync(join(RELEASES, name));
  writeFileSync(join(RELEASES, `${name}.sha256`), `${createHash("sha256").update(archive).digest("hex")}  ${name}\n`);
  console.log(`dist/release/${name}: ${Math.round(archive.length / 1e6)} MB`);
}

const isPlatform = (name: string): name is Platform => Object.hasOwn(PLATFORMS, name);
const asked = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(PLATFORMS);
if (!asked.every(isPlatform)) {
  console.error(`usage: npm run release -- [${Object.keys(PLATFORMS).join("|")}]...`);
  process.exit(2);
}
mkdirSync(RELEASES, { recursive: true });
await buildExtension();
cpSync(join(PACKAGE_DIR, "scripts", "install.sh"), join(RELEASES, "install.sh"));
for (const platform of asked) await release(platform);
