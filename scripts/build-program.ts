import { suffix } from "bun:ffi";
import { mkdirSync, renameSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { latestSchema } from "../server/store/new-database.ts";

export const PACKAGE_DIR = join(import.meta.dir, "..");
const PROGRAM = join(PACKAGE_DIR, "dist", "lookover");
const HOST_OPENTUI = `@opentui/core-${process.platform}-${process.arch}`;
export const DIAGRAM_WORKER = "./shared/markdown/diagram-worker.ts";
/** The functions that an ordinary review runs. Laid out together, they spare reading 5 MiB of the program. */
export const BYTECODE_ORDER = join(PACKAGE_DIR, "scripts", "bytecode.order");
/** Most of our code runs too seldom to repay compiling, which takes memory, and a core from the other process. */
const JIT_RELUCTANCE = 8;

/** Whether a built file is missing, or older than a source that matches the glob. */
export function isOutdated(built: string, sources: string): boolean {
  const builtAt = statSync(built, { throwIfNoEntry: false })?.mtimeMs ?? -1;
  const files = ["package.json", ...new Bun.Glob(sources).scanSync(PACKAGE_DIR)];
  return files.some((file) => !file.endsWith(".test.ts") && statSync(join(PACKAGE_DIR, file)).mtimeMs > builtAt);
}

/** Compiles the one program that is server, terminal, bridge and command line. */
export async function buildProgram(program = PROGRAM): Promise<void> {
  if (program === PROGRAM && !isOutdated(program, "{bridge,cli,scripts,server,shared,tui}/**/*")) return;
  mkdirSync(dirname(program), { recursive: true });
  const unfinished = `${program}.${process.pid}`;
  await compile(unfinished);
  renameSync(unfinished, program);
}

/** A program for an archive. */
export interface Prebuilt {
  target: Bun.Build.CompileTarget;
  /** Bun's own program for that platform. */
  runtime: string;
  /** The folder of OpenTUI's package for that platform. */
  openTui: string;
  /** Where in the archive OpenTUI's library lies. */
  library: string;
}

export async function compile(outfile: string, plugins: Bun.BunPlugin[] = [], prebuilt?: Prebuilt): Promise<void> {
  const openTui = prebuilt?.openTui ?? dirname(Bun.resolveSync(HOST_OPENTUI, PACKAGE_DIR));
  const constants = {
    LOOKOVER_OPENTUI_LIBRARY: prebuilt?.library ?? join(openTui, `libopentui.${suffix}`),
    LOOKOVER_DIAGRAM_WORKER: DIAGRAM_WORKER,
    LOOKOVER_SCHEMA: latestSchema(),
    LOOKOVER_PREBUILT: prebuilt ? "yes" : "no",
  };
  await Bun.build({
    entrypoints: [join(PACKAGE_DIR, "cli", "main.ts"), join(PACKAGE_DIR, DIAGRAM_WORKER)],
    format: "esm",
    bytecode: true,
    splitting: true,
    minify: { syntax: true, whitespace: true },
    define: Object.fromEntries(
      Object.entries(constants).map(([name, value]) => [`process.env.${name}`, JSON.stringify(value)]),
    ),
    plugins: [onlyWhatIsUsed(openTui), ...plugins],
    // Bun would otherwise run a preload, and load a .env, from the repository under review.
    compile: {
      outfile,
      ...(prebuilt && { target: prebuilt.target, executablePath: prebuilt.runtime }),
      bytecodeOrder: BYTECODE_ORDER,
      jitPolicy: JIT_RELUCTANCE,
      autoloadBunfig: false,
      autoloadDotenv: false,
      autoloadTsconfig: false,
      autoloadPackageJson: false,
    },
  });
}

/** Leaves out OpenTUI's libraries for other platforms, and its Tree-sitter grammars: Lookover has its own highlighter. */
function onlyWhatIsUsed(openTui: string): Bun.BunPlugin {
  return {
    name: "only what is used of OpenTUI",
    setup(build) {
      build.onResolve({ filter: /^@opentui\/core-/ }, ({ path }) =>
        openTui.endsWith(path) ? { path: join(openTui, "index.bun.js") } : { path, external: true },
      );
      build.onResolve({ filter: /(tree-sitter[\w-]*\.wasm|\.scm)$/ }, ({ path }) => ({ path, external: true }));
    },
  };
}
