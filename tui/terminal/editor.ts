import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { Failure } from "../../shared/errors.ts";
import type { Terminal } from "./terminal.ts";

const COMMAND_NOT_FOUND = 127;

const editorCommand = (): string => process.env.VISUAL || process.env.EDITOR || "vi";

/** Editors disagree on how a line is named. */
function argumentsFor(file: string, line: number | undefined): string[] {
  if (line === undefined) return [file];
  const program = basename(editorCommand().split(" ")[0] ?? "");
  if (/^(code|code-insiders|codium|cursor)$/.test(program)) return ["--goto", `${file}:${line}`];
  return /^(hx|helix|subl|zed)$/.test(program) ? [`${file}:${line}`] : [`+${line}`, file];
}

/** Runs the person's editor on a file, given by its absolute path, and returns when it has ended. */
export async function openInEditor(terminal: Terminal, file: string, line?: number): Promise<void> {
  const [code] = await terminal.suspended(() => {
    // The variable may hold arguments, so a shell reads it. The file's name is never part of what the shell reads.
    const script = `${editorCommand()} "$@"`;
    const stdio = [terminal.inputFd, 1, 2];
    return once(spawn("sh", ["-c", script, "sh", ...argumentsFor(file, line)], { stdio }), "exit");
  });
  if (code === 0) return;
  const cause = code === COMMAND_NOT_FOUND ? "was not found; set $EDITOR to your editor" : "ended with an error";
  throw new Failure("unavailable", `the editor (${editorCommand()}) ${cause}`);
}

/** Lets the person edit Markdown in their editor, and returns what they saved. */
export async function editText(terminal: Terminal, text: string, line?: number): Promise<string> {
  const dir = mkdtempSync(join(tmpdir(), "lookover-"));
  const file = join(dir, "lookover.md");
  try {
    writeFileSync(file, text);
    await openInEditor(terminal, file, line);
    return new TextDecoder().decode(readFileSync(file));
  } finally {
    rmSync(dir, { recursive: true, force: true });
  }
}
