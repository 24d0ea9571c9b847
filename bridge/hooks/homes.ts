import { homedir } from "node:os";
import { join, resolve } from "node:path";

/** The folder that an environment variable names, or else the one at this path under the user's home. */
export const settingsFolder = (variable: string, ...otherwise: string[]): string =>
  resolve(process.env[variable] || join(homedir(), ...otherwise));

export const configHome = (): string => settingsFolder("XDG_CONFIG_HOME", ".config");
