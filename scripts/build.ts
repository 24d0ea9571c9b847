// `build.ts` builds everything that is out of date; `build.ts program [FILE]` leaves out the VS Code extension.
import { buildProgram } from "./build-program.ts";

const [, file] = process.argv.slice(2);
await buildProgram(file);
