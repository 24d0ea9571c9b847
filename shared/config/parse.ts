import { parse, TomlError } from "smol-toml";
import type * as z from "zod";
import { Failure } from "../errors.ts";
import { complaintOf } from "../text/issues.ts";
import { nearestName } from "../text/nearest.ts";
import { type Config, ConfigFile } from "./schema.ts";

/** Text copied from a web page can hold characters that only look like the ones TOML needs, so the error names them. */
const LOOKALIKES: [RegExp, fix: string][] = [
  [/[\u00a0\u202f]/, "it has a no-break space: type a plain one"],
  [/[“”‘’]/, 'it has curly quotes: type straight ones (")'],
];

function explainUnknownKey(table: string, key: string): string {
  const topLevel = Object.keys(ConfigFile.shape);
  const known = table ? ["planExitAgent"] : topLevel;
  const name = table ? `${table}.${key}` : key;
  if (topLevel.includes(key)) return `"${name}" is not a setting; move ${key} above the first [table]`;
  const meant = nearestName(key, known);
  return `"${name}" is not a setting; ${meant ? `did you mean "${meant}"?` : `the settings are ${known.join(", ")}`}`;
}

function explain(issue: z.core.$ZodIssue): string {
  const key = issue.path.join(".");
  switch (issue.code) {
    case "unrecognized_keys":
      return explainUnknownKey(key, issue.keys[0] ?? "");
    case "invalid_union":
      return String(issue.path.at(-1)) in ConfigFile.shape
        ? explainUnknownKey(String(issue.path[0]), String(issue.path.at(-1)))
        : `"${key}" must be a key in quotes, or a list of them`;
    default:
      return `"${key}" ${complaintOf(issue, "a [table]") ?? issue.message}`;
  }
}

function readToml(text: string, file: string): unknown {
  try {
    return parse(text);
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    const cause = error.message.split("\n")[0]?.replace("Invalid TOML document: ", "");
    const line = text.split("\n")[error.line - 1] ?? "";
    const fix = LOOKALIKES.find(([pattern]) => pattern.test(line))?.[1] ?? 'write UTF-8 TOML, such as key = "value"';
    throw new Failure("invalid", `${file}:${error.line}: ${cause} in \`${line.trim().slice(0, 60)}\`; ${fix}`);
  }
}

export function parseConfig(text: string, file: string): Partial<Config> {
  const parsed = ConfigFile.safeParse(readToml(text, file));
  if (parsed.success) return parsed.data;
  throw new Failure("invalid", `${file}: ${parsed.error.issues.slice(0, 3).map(explain).join("; ")}`);
}
