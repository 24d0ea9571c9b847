import { accessSync, constants, readFileSync, statSync } from "node:fs";
import { delimiter, isAbsolute, join } from "node:path";
import { workspace } from "vscode";
import * as z from "zod/mini";
import type { Launch } from "../../shared/client/socket.ts";
import { codeOf, Failure } from "../../shared/errors.ts";
import { type VscodeLaunch, vscodeLaunchFile } from "../../shared/vscode-launch.ts";

const Recorded = z.object({ program: z.string(), home: z.optional(z.string()) });

function recordedLaunch(): VscodeLaunch | undefined {
  try {
    return Recorded.parse(JSON.parse(readFileSync(vscodeLaunchFile(), "utf8")));
  } catch (error) {
    if (codeOf(error) === "ENOENT") return undefined;
    throw new Failure("invalid", `${vscodeLaunchFile()} cannot be read; run "lookover setup vscode" to write it again`);
  }
}

/** A relative path would be looked up in the repository under review, so it never counts. */
function isProgram(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return isAbsolute(path) && statSync(path).isFile();
  } catch {
    return false;
  }
}

function findProgram(recorded: VscodeLaunch | undefined): string {
  // The setting has machine scope, so VS Code ignores it in a workspace's settings.
  const chosen = workspace.getConfiguration("lookover").get("path", "");
  if (chosen) {
    if (isProgram(chosen)) return chosen;
    throw new Failure(
      "not-found",
      `the setting lookover.path (${chosen}) is not the absolute path of a program; mend or clear it`,
    );
  }
  const onPath = (process.env.PATH ?? "").split(delimiter).map((dir) => join(dir, "lookover"));
  const program = [...(recorded ? [recorded.program] : []), ...onPath].find(isProgram);
  if (program) return program;
  throw new Failure(
    "not-found",
    'the lookover program was not found; install it and run "lookover setup vscode", or set lookover.path',
  );
}

/** How to start a review server from this editor. */
export function findLaunch(): Launch {
  const recorded = recordedLaunch();
  const home = process.env.LOOKOVER_HOME ?? recorded?.home;
  return { program: findProgram(recorded), env: { ...process.env, LOOKOVER_HOME: home } };
}
