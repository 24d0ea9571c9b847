import { suffix } from "bun:ffi";
import { mkdirSync, renameSync, statSync } from "node:fs";
import { dirname, join } from "node:path";

export const PACKAGE_DIR = join(import.meta.dir, "..");
const PROGRAM = join(PACKAGE_DIR, "dist", "lookover");
export const DIAGRAM_WORKER = "./shared/markdown/diagram-worker.ts";

/** Whether a built file is missing, or older than a source that matches the glob. */
export function isOutdated(built: string, sources: string): boolean {
  const builtAt = statSync(built, { throwIfNoEntry: false })?.mtimeMs ?? -1;
  const files = ["package.json", ...new Bun.Glob(sources).scanSync(PACKAGE_DIR)];
  return files.some((file) => !file.endsWith(".test.ts") && statSync(join(PACKAGE_DIR, file)).mtimeMs > builtAt);
}

/** Compiles the one program that is server, terminal, bridge and command line. */
export async function buildProgram(program = PROGRAM): Promise<void> {
  if (program === PROGRAM && !isOutdated(program, "{bridge,cli,server,shared,tui}/**/*")) return;
  mkdirSync(dirname(program), { recursive: true });
  const unfinished = `${program}.${process.pid}`;
  await compile(unfinished);
  renameSync(unfinished, program);
}

export async function compile(outfile: string, plugins: Bun.BunPlugin[] = []): Promise<void> {
  await Bun.build({
    entrypoints: [join(PACKAGE_DIR, "cli", "main.ts"), join(PACKAGE_DIR, DIAGRAM_WORKER)],
    format: "esm",
    bytecode: true,
    splitting: true,
    minify: { syntax: true, whitespace: true },
    define: {
      "process.env.LOOKOVER_OPENTUI_LIBRARY": JSON.stringify(installedLibrary()),
      "process.env.LOOKOVER_DIAGRAM_WORKER": JSON.stringify(DIAGRAM_WORKER),
    },
    plugins: [otherPlatformsAreExternal, ...plugins],
    // Bun would otherwise run a preload, and load a .env, from the repository under review.
    compile: {
      outfile,
      autoloadBunfig: false,
      autoloadDotenv: false,
      autoloadTsconfig: false,
      autoloadPackageJson: false,
    },
  });
}

function installedLibrary(): string {
  const entry = Bun.resolveSync(`@opentui/core-${process.platform}-${process.arch}`, PACKAGE_DIR);
  return join(dirname(entry), `libopentui.${suffix}`);
}

const otherPlatformsAreExternal: Bun.BunPlugin = {
  name: "other platforms' OpenTUI libraries",
  setup(build) {
    build.onResolve({ filter: /^@opentui\/core-/ }, ({ path, importer }) => {
      try {
        return { path: Bun.resolveSync(path, importer) };
      } catch {
        return { path, external: true };
      }
    });
  },
};
