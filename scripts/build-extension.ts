import { cpSync, mkdirSync, mkdtempSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import manifest from "../extension/manifest.json";
import { RELEASE } from "../shared/wire.ts";
import { DIAGRAM_WORKER, isOutdated, PACKAGE_DIR } from "./build-program.ts";

const SOURCE = join(PACKAGE_DIR, "extension");
const VSIX = join(PACKAGE_DIR, "dist", "lookover.vsix");

async function assemble(folder: string): Promise<void> {
  await Bun.build({
    entrypoints: [join(SOURCE, "main.ts")],
    outdir: folder,
    naming: "extension.js",
    target: "node",
    format: "cjs",
    external: ["vscode"],
    minify: true,
  });
  const { outputs } = await Bun.build({
    entrypoints: [join(PACKAGE_DIR, DIAGRAM_WORKER)],
    target: "browser",
    format: "iife",
    minify: true,
  });
  // Diagrams and highlighting are chunks of their own, which load when a plan needs them.
  await Bun.build({
    entrypoints: ["page.ts", "page.css"].map((name) => join(SOURCE, "plan", "page", name)),
    outdir: join(folder, "page"),
    target: "browser",
    splitting: true,
    define: { DIAGRAM_WORKER: JSON.stringify(await outputs[0]?.text()) },
    minify: true,
  });
  for (const name of ["media", "README.md"]) cpSync(join(SOURCE, name), join(folder, name), { recursive: true });
  cpSync(join(PACKAGE_DIR, "LICENSE"), join(folder, "LICENSE"));
  writeFileSync(join(folder, "package.json"), JSON.stringify({ ...manifest, version: RELEASE }, null, 2));
  writeFileSync(join(folder, ".vscodeignore"), "");
}

/** Packages the VS Code extension as dist/lookover.vsix. */
export async function buildExtension(): Promise<void> {
  if (!isOutdated(VSIX, "{extension,shared}/**/*")) return;
  const folder = mkdtempSync(join(tmpdir(), "lookover-extension-"));
  const unfinished = `${VSIX}.${process.pid}`;
  try {
    mkdirSync(join(PACKAGE_DIR, "dist"), { recursive: true });
    await assemble(folder);
    const { createVSIX } = await import("@vscode/vsce");
    await createVSIX({ cwd: folder, packagePath: unfinished, dependencies: false, allowMissingRepository: true });
    renameSync(unfinished, VSIX);
  } finally {
    rmSync(folder, { recursive: true });
  }
}
