import { codeOf } from "../shared/errors.ts";
import { visible, visibleLine } from "../shared/text/visible.ts";

export const EXIT = { ok: 0, error: 1, usage: 2, notApproved: 3 } as const;

/** A mistake in the arguments, as opposed to a failure of the command that they name. */
export class UsageError extends Error {}

/**
 * Returns once stdout has taken all of it. A closed pipe, as after `head`, ends the program quietly, with the exit
 * code that it had: 0 could pass for an approval.
 */
export function write(text: string | Uint8Array): Promise<void> {
  return new Promise((resolve, reject) => {
    const settle = (error?: Error | null): void => {
      if (codeOf(error) === "EPIPE") process.exit();
      process.stdout.off("error", settle);
      if (error) reject(error);
      else resolve();
    };
    process.stdout.on("error", settle).write(text, settle);
  });
}

/** Prints text for a person. Whatever could act on a terminal is shown as a mark. */
export function print(lines: string | string[]): Promise<void> {
  const text = visible(Array.isArray(lines) ? lines.join("\n") : lines);
  return write(text === "" || text.endsWith("\n") ? text : `${text}\n`);
}

/** JSON escapes only the ASCII controls by itself; a terminal obeys the others too. */
function printJson(value: unknown): Promise<void> {
  const escaped = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return write(`${JSON.stringify(value, null, 2).replace(/[\x7f-\x9f\p{Bidi_Control}]/gu, escaped)}\n`);
}

export interface JsonOption {
  json?: boolean;
}

export function report(options: JsonOption, value: unknown, inWords: () => string | string[]): Promise<void> {
  return options.json ? printJson(value) : print(inWords());
}

/** One line on stderr. */
export function tell(message: string): void {
  process.stderr.write(`lookover: ${visibleLine(message)}\n`);
}

export function indented(text: string, prefix: string): string[] {
  return text.split(/\r?\n/).map((line) => (prefix + line).trimEnd());
}
