// Gemini CLI approves its own plan when it is headless or a rule allows that, and tells its hooks of neither.
import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync, readlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { geminiHome } from "./names.ts";
import { withoutOurRules } from "./policy.ts";

const SYSTEM_FOLDER = process.platform === "darwin" ? "/Library/Application Support/GeminiCli" : "/etc/gemini-cli";
/** Its parser also takes `-dp` and `--allowedTools`. */
const UNATTENDED_FLAG = /\s(-[a-z]*p|--prompt|--(experimental-?)?acp|--(admin-?)?policy|--allowed-?tools)(\s|=|$)/i;
const COVERS_PLAN_EXIT = /exit_plan_mode|toolName\s*=\s*(\[[^\]]*)?["']\*["']/;
const MAY_ALLOW_PLAN_EXIT = /"allowed"\s*:\s*\[[^\]]*exit_plan_mode|"(adminP|p)olicyPaths"/;

const output = (program: string, ...args: string[]): string =>
  execFileSync(program, args, { encoding: "utf8", stdio: ["ignore", "pipe", "ignore"] });

function stdinAndStdoutOf(pid: number): string[] {
  if (process.platform === "linux") return [0, 1].map((descriptor) => readlinkSync(`/proc/${pid}/fd/${descriptor}`));
  return output("/usr/sbin/lsof", "-a", "-p", String(pid), "-d", "0,1", "-Fn").match(/(?<=^n).*/gm) ?? [""];
}

function isInteractive(pid: number): boolean {
  if (process.env.CI === "true" || process.env.GITHUB_ACTIONS === "true") return false;
  if (!stdinAndStdoutOf(pid).every((file) => /^\/dev\/(pts|tty)/.test(file))) return false;
  return !UNATTENDED_FLAG.test(output("ps", "-ww", "-o", "args=", "-p", String(pid)));
}

function settingsFiles(project: string): string[] {
  const system = process.env.GEMINI_CLI_SYSTEM_SETTINGS_PATH || join(SYSTEM_FOLDER, "settings.json");
  const defaults = process.env.GEMINI_CLI_SYSTEM_DEFAULTS_PATH || join(dirname(system), "system-defaults.json");
  return [system, defaults, join(geminiHome(), "settings.json"), join(project, ".gemini", "settings.json")];
}

function mayHaveAllowRule(project: string): boolean {
  const folders = [geminiHome(), SYSTEM_FOLDER].map((folder) => join(folder, "policies")).filter(existsSync);
  const policies = folders.flatMap((folder) => readdirSync(folder).map((name) => join(folder, name)));
  const read = (file: string): string => readFileSync(file, "utf8");
  return (
    policies.some((file) => file.endsWith(".toml") && COVERS_PLAN_EXIT.test(withoutOurRules(read(file)))) ||
    settingsFiles(project).some((file) => existsSync(file) && MAY_ALLOW_PLAN_EXIT.test(read(file)))
  );
}

/** In doubt, no: a plan handed to a prompt that answers itself would be approved by nobody. */
export function planPromptAsksPerson(pid: number, project: string): boolean {
  try {
    return isInteractive(pid) && !mayHaveAllowRule(project);
  } catch {
    return false;
  }
}
