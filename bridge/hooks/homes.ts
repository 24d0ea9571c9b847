// Where each agent or editor keeps the user's settings.
import { homedir } from "node:os";
import { join, resolve } from "node:path";

const folder = (variable: string, ...otherwise: string[]): string =>
  resolve(process.env[variable] || join(homedir(), ...otherwise));

export const configHome = (): string => folder("XDG_CONFIG_HOME", ".config");
export const claudeHome = (): string => folder("CLAUDE_CONFIG_DIR", ".claude");
export const claudeStateFile = (): string => join(folder("CLAUDE_CONFIG_DIR"), ".claude.json");
export const codexHome = (): string => folder("CODEX_HOME", ".codex");
export const geminiHome = (): string => join(folder("GEMINI_CLI_HOME"), ".gemini");
export const opencodeHome = (): string => join(configHome(), "opencode");
export const opencodeData = (): string => join(folder("XDG_DATA_HOME", ".local", "share"), "opencode");
