import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { Failure } from "../../shared/errors.ts";
import type { Terminal } from "./terminal.ts";

const COMMAND_NOT_FOUND = 127;

const editorCommand = (): string => process.env.VISUAL || process.env.EDITOR || "vi";

const VSCODE = /^(code|code-insiders|code-oss|codium|cursor|windsurf)$/;

/** Editors with a window of their own return at once, unless they are given one of these flags. */
const WAIT_FLAGS: [programs: RegExp, flags: string[]][] = [
  [VSCODE, ["--wait", "-w"]],
  [/^(subl|zed|zeditor|mate|bbedit|gedit|idea|pycharm|webstorm|goland)$/, ["--wait", "-w"]],
  [/^(gvim|mvim)$/, ["--nofork", "-f"]],
  [/^kate$/, ["--block", "-b"]],
  [/^open$/, ["-W"]],
];

function editorProgram(): string {
  const [first = ""] = /^(?:"[^"]*"|'[^']*'|\\.|\S)+/.exec(editorCommand().trim()) ?? [];
  return basename(first.replace(/["']/g, ""));
}

function waitFlag(): string[] {
  const flags = WAIT_FLAGS.find(([programs]) => programs.test(editorProgram()))?.[1] ?? [];
  const words = editorCommand().split(/\s+/);
  return flags.some((flag) => words.includes(flag)) ? [] : flags.slice(0, 1);
}

/** Editors disagree on how a line is named. */
function argumentsFor(file: string, line: number | undefined): string[] {
  const program = editorProgram();
  if (line === undefined || program === "open") return [file];
  if (VSCODE.test(program)) return ["--goto", `${file}:${line}`];
  if (/^(mate|kate|idea|pycharm|webstorm|goland)$/.test(program)) return ["--line", String(line), file];
  return /^(hx|helix|subl|zed|zeditor)$/.test(program) ? [`${file}:${line}`] : [`+${line}`, file];
}

/** Runs the person's editor on a file, given by its absolute path, and returns when it has ended. */
export function openInEditor(terminal: Terminal, file: string, line?: number): Promise<void> {
  return runEditor(terminal, argumentsFor(file, line));
}

async function runEditor(terminal: Terminal, args: string[]): Promise<void> {
  const [code] = await terminal.suspended(() => {
    // The variable may hold arguments, so a shell reads it. The file's name is never part of what the shell reads.
    const script = `${editorCommand()} "$@"`;
    const stdio = [terminal.inputFd, 1, 2];
    return once(spawn("sh", ["-c", script, "sh", ...args], { stdio }), "exit");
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
    await runEditor(terminal, [...waitFlag(), ...argumentsFor(file, line)]);
    return new TextDecoder().decode(readFileSync(file));
  } finally {
    rmSync(dir, { recursive: true, force: true });
  }
}
