import { existsSync } from "node:fs";
import { join } from "node:path";
import { Failure } from "../../shared/errors.ts";
import { launcherPath, packageDir } from "../../shared/install.ts";
import { type VscodeLaunch, vscodeLaunchFile } from "../../shared/vscode-launch.ts";
import { RELEASE } from "../../shared/wire.ts";
import { ownEnvironment } from "./environment.ts";
import { applyEdits, inspectEdits } from "./files/apply.ts";
import type { FileEdit } from "./files/edit.ts";
import type { Finding, SetupOptions, SetupTarget } from "./target.ts";

const EXTENSION = "lookover.lookover";
const COMMAND = "lookover setup vscode";
const EDITORS = [
  "code",
  "/Applications/Visual Studio Code.app/Contents/Resources/app/bin/code",
  "code-insiders",
  "codium",
  "cursor",
  "code-server",
];

const vsix = (): string => join(packageDir(), "dist", "lookover.vsix");

function findEditor(): string | undefined {
  return EDITORS.map((name) => Bun.which(name)).find((path) => path !== null);
}

function runEditor(editor: string, ...args: string[]): string {
  const { success, stdout, stderr } = Bun.spawnSync([editor, ...args], { stdin: "ignore", timeout: 120_000 });
  if (success) return stdout.toString();
  const cause = `${stdout}\n${stderr}`.trim().split("\n").at(-1) || "no answer";
  throw new Failure("unavailable", `\`${editor} ${args[0]}\` failed (${cause}); mend that and try again`);
}

function installedRelease(editor: string): string | undefined {
  const lines = runEditor(editor, "--list-extensions", "--show-versions").split(/\r?\n/);
  return lines.find((line) => line.startsWith(`${EXTENSION}@`))?.slice(EXTENSION.length + 1);
}

function launchRecord(): FileEdit[] {
  const launch: VscodeLaunch = { program: launcherPath(), home: ownEnvironment()?.LOOKOVER_HOME };
  return [{ path: vscodeLaunchFile(), add: () => `${JSON.stringify(launch, null, 2)}\n`, remove: () => undefined }];
}

/** The record's own lines, unless they only say that it stays as it is. */
function withRecord(options: SetupOptions, done: string): string[] {
  return [done, ...applyEdits(launchRecord(), options).filter((line) => line.includes(vscodeLaunchFile()))];
}

function install(editor: string | undefined, options: SetupOptions): string[] {
  if (!existsSync(vsix()))
    throw new Failure("not-found", `${vsix()} is missing; run \`npm run build\` in ${packageDir()}`);
  if (!editor) {
    return withRecord(
      options,
      `No \`code\` command is on PATH. In VS Code, run "Extensions: Install from VSIX" on ${vsix()}`,
    );
  }
  if (installedRelease(editor) === RELEASE) return applyEdits(launchRecord(), options);
  if (options.dryRun) return withRecord(options, `Would install ${vsix()} with ${editor}`);
  runEditor(editor, "--install-extension", vsix(), "--force");
  return withRecord(options, `Installed the extension with ${editor}; in the editor, run "Lookover: Open the Review"`);
}

function uninstall(editor: string | undefined, options: SetupOptions): string[] {
  if (!editor || !installedRelease(editor)) return applyEdits(launchRecord(), options);
  if (options.dryRun) return withRecord(options, `Would uninstall the extension with ${editor}`);
  runEditor(editor, "--uninstall-extension", EXTENSION);
  return withRecord(options, `Uninstalled the extension with ${editor}`);
}

function extensionFinding(editor: string): Finding {
  const fix = `run \`${COMMAND}\``;
  try {
    const release = installedRelease(editor);
    if (release === RELEASE) return { ok: true, text: `the extension is installed in ${editor}` };
    return { ok: false, text: `${editor} has ${release ? `release ${release} of the` : "no Lookover"} extension`, fix };
  } catch (error) {
    if (error instanceof Failure) return { ok: false, text: error.message, fix };
    throw error;
  }
}

export const vscode: SetupTarget = {
  name: "vscode",
  title: "VS Code",
  async apply(options) {
    if (options.projectRoot) {
      throw new Failure("invalid", "VS Code is set up once for all repositories; leave out --project");
    }
    return (options.remove ? uninstall : install)(findEditor(), options);
  },
  async inspect() {
    const editor = findEditor();
    const { installed, faults } = inspectEdits(launchRecord(), COMMAND);
    const findings = installed && editor ? [...faults, extensionFinding(editor)] : faults;
    return { present: editor !== undefined, installed, findings };
  },
};
