import * as z from "zod";
import type { Client } from "../../shared/client/client.ts";
import type { Waiting } from "../../shared/client/waiting.ts";
import type { Plan, SessionRef } from "../../shared/protocol/index.ts";
import { validated } from "../../shared/text/issues.ts";

export interface ToolCall extends Waiting {
  /** An agent's client. */
  client: Client;
  /** Of the worktree that has the session's plan, where the session has since moved to another. */
  planClient?: Client;
  session: SessionRef;
  /** Called with a decided plan, before it counts as delivered. */
  onDecision?(plan: Plan): void;
}

/** A tool for a model, whatever carries it there: MCP, or an agent's own plugin interface. */
export interface Tool {
  name: string;
  title: string;
  description: string;
  /** It deletes or overwrites nothing, in the review either. */
  readOnly: boolean;
  /** JSON Schema. */
  inputSchema: { type: "object" } & Record<string, unknown>;
  /** Returns the text for the model, and throws a one-line Failure for bad arguments. */
  run(args: unknown, call: ToolCall): Promise<string>;
}

interface ToolDefinition<Input> extends Pick<Tool, "name" | "title" | "description" | "readOnly"> {
  input: z.ZodType<Input>;
  run(args: Input, call: ToolCall): Promise<string>;
}

/** Some models fill every argument they do not need with null or an empty string. */
const Arguments = z
  .record(z.string(), z.unknown())
  .transform((args) => Object.fromEntries(Object.entries(args).filter(([, value]) => value !== null && value !== "")));

export function defineTool<Input>({ input, run, ...named }: ToolDefinition<Input>): Tool {
  const { $schema: _, ...schema } = z.toJSONSchema(input, { io: "input" });
  return {
    ...named,
    inputSchema: { ...schema, type: "object" },
    run: async (args, call) => run(validated(input, validated(Arguments, args ?? {})), call),
  };
}

/** Returns text that counts as delivered. A call that was cancelled delivers nothing, so the text comes again. */
export async function handOver({ text, receipt }: { text: string; receipt: string }, call: ToolCall): Promise<string> {
  call.signal?.throwIfAborted();
  await call.client.request("context/delivered", { receipt });
  return text;
}
