import { cpSync, mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { PACKAGE_DIR } from "../build-program.ts";
import { LOCKED, withDependencies } from "./lock-file.ts";

/** The program's dependencies, and the one that only the VS Code extension has. */
const SHIPPED = [...Object.keys(LOCKED[""]?.dependencies ?? {}), "vscode-languageclient"];
const NOTICE_FILE = /^(licen[cs]e|copying|notice|authors|patents|ffmpeg-source|third.?party)/i;

const INTRODUCTION = `# Third-party software

Two parts of this archive hold code under the GNU Lesser General Public License.

- **lib/libopentui** links FFmpeg (LGPL 2.1 or later). Its folder here has the licence, and FFMPEG-SOURCE.md says where
  the source is. To use a library that you built, replace that file or name yours in OPENTUI_LIB_PATH.
- **bin/lookover** holds Bun ${Bun.version} (MIT), which links JavaScriptCore (LGPL 2). Bun's notices, and the steps
  to link it again, are at https://github.com/oven-sh/bun/blob/main/LICENSE.md. Lookover's source builds with any such Bun.

Lookover is built from the packages below. Each folder here holds one package's own notices.
`;

/** Copies the notices of all that an archive holds. `openTui` is the folder of that platform's library. */
export async function writeLicences(folder: string, openTui: string): Promise<void> {
  const packages = [...withDependencies(SHIPPED)].map((path) => ({
    name: `${path.split("node_modules/").at(-1)}@${LOCKED[path]?.version}`,
    path: join(PACKAGE_DIR, path),
    license: LOCKED[path]?.license ?? "see its folder",
  }));
  for (const { name, path } of [...packages, { name: "libopentui", path: openTui }]) {
    for (const file of readdirSync(path).filter((each) => NOTICE_FILE.test(each)))
      cpSync(join(path, file), join(folder, name, file), { recursive: true });
  }
  const list = new Set(packages.map(({ name, license }) => `- ${name}: ${license}\n`));
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, "README.md"), `${INTRODUCTION}\n${[...list].sort().join("")}`);
}
