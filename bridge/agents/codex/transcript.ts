// Codex strips the plan from the message that its Stop hook is given, so it is read from the session's transcript.
import { closeSync, existsSync, fstatSync, openSync, readSync } from "node:fs";
import * as z from "zod/mini";

/** A transcript grows without bound. A plan of the largest size is in its last answer a few times over. */
const TAIL_BYTES = 8 * 1024 * 1024;

const Entry = z.object({
  payload: z.object({
    type: z.literal("item_completed"),
    turn_id: z.string(),
    item: z.object({ type: z.string(), text: z.optional(z.string()) }),
  }),
});

function tailOf(file: string): Buffer {
  const descriptor = openSync(file, "r");
  try {
    const { size } = fstatSync(descriptor);
    const tail = Buffer.allocUnsafe(Math.min(size, TAIL_BYTES));
    return tail.subarray(0, readSync(descriptor, tail, 0, tail.length, size - tail.length));
  } finally {
    closeSync(descriptor);
  }
}

function* linesFromLast(bytes: Buffer): Generator<string> {
  for (let end = bytes.length; end > 0; ) {
    const newline = bytes.lastIndexOf("\n", end - 1);
    yield bytes.toString("utf8", newline + 1, end);
    end = newline;
  }
}

function completedItem(line: string): z.infer<typeof Entry>["payload"] | undefined {
  try {
    return line.includes('"item_completed"') ? z.parse(Entry, JSON.parse(line)).payload : undefined;
  } catch {
    return undefined;
  }
}

/** The plan in the answer that has just ended. One from an earlier turn, or from before a hook's reply, is not it. */
export function proposedPlan(transcript: string | undefined, turn: string | undefined): string | undefined {
  if (transcript === undefined || !existsSync(transcript)) return undefined;
  for (const line of linesFromLast(tailOf(transcript))) {
    const completed = completedItem(line);
    if (!completed) continue;
    if (completed.turn_id !== turn || ["HookPrompt", "UserMessage"].includes(completed.item.type)) return undefined;
    if (completed.item.type === "Plan") return completed.item.text;
  }
  return undefined;
}
