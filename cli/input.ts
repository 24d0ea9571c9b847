import { createReadStream } from "node:fs";
import { isatty } from "node:tty";
import { codeOf, Failure, messageOf } from "../shared/errors.ts";
import { describeBytes } from "../shared/limits.ts";

const CAUSES: Record<string, string> = {
  ENOENT: "there is no such file",
  EISDIR: "it is a folder",
  EACCES: "permission denied",
};

export const inputName = (file: string): string => (file === "-" ? "standard input" : file);

/** Reads a file, or stdin for `-`, and stops at the limit, so that an endless input is refused at once. */
export async function readBytes(file: string, limit: number, what: string): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let bytes = 0;
  try {
    for await (const chunk of file === "-" ? process.stdin : createReadStream(file)) {
      bytes += chunk.length;
      if (bytes > limit) break;
      chunks.push(chunk);
    }
  } catch (error) {
    throw new Failure(
      "not-found",
      `cannot read ${inputName(file)}: ${CAUSES[codeOf(error) ?? ""] ?? messageOf(error)}`,
    );
  }
  if (bytes > limit) {
    throw new Failure(
      "limit",
      `${inputName(file)} is over the limit of ${describeBytes(limit)} for ${what}; shorten it`,
    );
  }
  return Buffer.concat(chunks);
}

export async function readText(file: string, limit: number, what: string): Promise<string> {
  const bytes = await readBytes(file, limit, what);
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    throw new Failure("invalid", `${inputName(file)} is not UTF-8 text; save it as UTF-8`);
  }
}

/** An agent's shell tool normally has no terminal, so this keeps it from doing by mistake what only the person may. */
export function requireTerminal(what: string): void {
  if (!isatty(0)) {
    throw new Failure(
      "forbidden",
      `${what} is for the person, and needs a terminal on stdin; run it in one, or use the review`,
    );
  }
}
