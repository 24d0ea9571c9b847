import { resolve } from "node:path";
import type * as z from "zod/mini";
import { Failure } from "../../shared/errors.ts";
import type { Hook } from "./hook.ts";

/** Translates one agent's event into calls of `hook`, and their results into its output. Undefined: print nothing. */
export type Adapter = (payload: unknown, hook: Hook) => Promise<object | undefined>;

export function parsePayload<T>(schema: z.ZodMiniType<T>, payload: unknown): T {
  const parsed = schema.safeParse(payload);
  if (parsed.success) return parsed.data;
  const field = parsed.error.issues[0]?.path.join(".") || "the event";
  throw new Failure("invalid", `${field} is missing from the hook's input, or malformed; run \`lookover doctor\``);
}

/** Agents write their plans to files, which the gate has to let through. */
export function isMarkdownIn(folder: string, file: string): boolean {
  return file.endsWith(".md") && resolve(file).startsWith(`${resolve(folder)}/`);
}
