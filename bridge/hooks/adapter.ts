import { resolve } from "node:path";
import * as z from "zod/mini";
import { Failure } from "../../shared/errors.ts";
import type { Hook } from "./hook.ts";

/** Translates one agent's event into calls of `hook`, and their results into its output. Undefined: print nothing. */
export type Adapter = (payload: unknown, hook: Hook) => Promise<object | undefined>;

/** Waits beside an idle session until a turn should start, and starts it. Returns the exit code. */
export type Waiter = (payload: unknown, hook: Hook) => Promise<number>;

/** A field that may be missing, or of another type in another tool's input. */
export const looseText = z.catch(z.optional(z.string()), undefined);

/** What Claude Code, Codex and Gemini CLI all send. */
export const COMMON_FIELDS = {
  hook_event_name: z.string(),
  session_id: z.string(),
  cwd: z.string(),
  stop_hook_active: z.optional(z.boolean()),
  tool_name: looseText,
};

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
