import { readFileSync } from "node:fs";
import { codeOf, Failure, messageOf } from "../errors.ts";
import { LIMITS } from "../limits.ts";
import { configFile, type Environment } from "../places.ts";
import type { Config } from "./schema.ts";

export type { Config };

export const DEFAULT_CONFIG: Config = {
  planExitAgent: "build",
  requirePlan: false,
  deliver: "next-step",
  recordTurns: true,
  openPane: true,
  maxUntrackedFileBytes: LIMITS.untrackedFileBytes,
  theme: "auto",
  layout: "unified",
  wrap: "prose",
  tabWidth: 4,
  mouse: true,
  notifications: true,
  agents: {},
  keys: {},
};

let last: { text: string; config: Config } | undefined;

/** Reads the user's configuration as it is now. The parser and the schema load only if there is a file. */
export async function loadConfig(env: Environment = process.env): Promise<Config> {
  const file = configFile(env);
  let text: string;
  try {
    text = new TextDecoder().decode(readFileSync(file));
  } catch (error) {
    if (codeOf(error) === "ENOENT" || codeOf(error) === "ENOTDIR") return DEFAULT_CONFIG;
    throw new Failure("invalid", `cannot read ${file}: ${messageOf(error)}`);
  }
  if (last?.text !== text) {
    const { parseConfig } = await import("./parse.ts");
    last = { text, config: { ...DEFAULT_CONFIG, ...parseConfig(text, file) } };
  }
  return last.config;
}
