// `build.ts` builds everything that is out of date; `build.ts program [FILE]` and `build.ts extension` build one part.
import { buildProgram } from "./build-program.ts";

const [what, file] = process.argv.slice(2);
if (what !== "extension") await buildProgram(file);
// Imported here, since the installed package has the finished extension and not what builds it.
if (what !== "program") await (await import("./build-extension.ts")).buildExtension();
