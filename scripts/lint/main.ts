// The part of `npm run lint` that Biome cannot do: its rule for cycles looks at files, not folders.
import { readFileSync } from "node:fs";
import { folderCycles, importsOf } from "./folder-cycles.ts";

const SOURCE = new Bun.Glob("{bridge,cli,extension,scripts,server,shared,tui}/**/*.ts");
/** It only forwards: the plugins that the first release installed import it by this path. */
const RELEASED_ENTRY = "bridge/hooks/opencode/plugin.ts";

const files = [...SOURCE.scanSync()].filter((file) => !file.endsWith(".test.ts") && file !== RELEASED_ENTRY).sort();
const cycles = folderCycles(files.flatMap((file) => importsOf(file, readFileSync(file, "utf8"))));
for (const cycle of cycles) {
  console.error("Folders import each other in a circle. Move what they share into a folder below them:");
  for (const { from, to } of cycle) console.error(`  ${from} imports ${to}`);
}
if (cycles.length) process.exitCode = 1;
else console.log(`No folders import each other in a circle (${files.length} files).`);
