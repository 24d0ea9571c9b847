// `build.ts` builds everything that is out of date; `build.ts program` leaves out the VS Code extension.
import { buildProgram } from "./build-program.ts";

await buildProgram();
