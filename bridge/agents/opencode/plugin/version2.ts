// OpenCode 2's plugin interface, as far as it is used here.
import type { PluginSettings } from "./program.ts";
import { Review } from "./review.ts";

interface TextPart {
  type: "text";
  text: string;
}

export interface SessionEvents {
  context: {
    sessionID: string;
    system: { push(part: TextPart): unknown };
    messages: { push(message: { role: "user"; content: TextPart[] }): unknown };
  };
  "experimental.idle": { sessionID: string };
}

export interface ToolEvent {
  sessionID: string;
  tool: string;
  input: unknown;
}

export interface Tool {
  name: string;
  description: string;
  input: { type: "object" };
  options: { codemode: boolean };
  execute(input: unknown, call: { sessionID: string; signal: AbortSignal }): Promise<{ content: string }>;
}

export interface Context {
  location: { directory: string };
  session: {
    get(input: { sessionID: string }): Promise<{ parentID?: string }>;
    switchAgent(input: { sessionID: string; agent: string }): Promise<unknown>;
    synthetic(input: { sessionID: string; text: string }): Promise<unknown>;
    hook<Name extends keyof SessionEvents>(
      name: Name,
      listener: (event: SessionEvents[Name]) => Promise<void>,
    ): Promise<unknown>;
  };
  tool: {
    transform(edit: (tools: { add(tool: Tool): void }) => void): Promise<unknown>;
    hook(name: "execute.before", listener: (event: ToolEvent) => Promise<void>): Promise<unknown>;
  };
}

export async function version2(settings: PluginSettings, { location, session, tool }: Context): Promise<void> {
  const review = await Review.open(settings, {
    directory: location.directory,
    parentOf: async (sessionID) => (await session.get({ sessionID })).parentID ?? undefined,
    switchAgent: async (sessionID, agent) => void (await session.switchAgent({ sessionID, agent })),
    resume: async (sessionID, text) => void (await session.synthetic({ sessionID, text })),
  });
  if (!review) return;

  await tool.transform((tools) => {
    for (const { name, description, inputSchema } of review.tools) {
      tools.add({
        name,
        description,
        input: inputSchema,
        options: { codemode: false },
        execute: async (input, call) => ({ content: await review.run(call.sessionID, name, input, call.signal) }),
      });
    }
  });
  await tool.hook("execute.before", (event) => review.guard(event.sessionID, event.tool, event.input));
  await session.hook("context", async ({ sessionID, system, messages }) => {
    system.push({ type: "text", text: review.rules });
    // A last message, as a system prompt that changes would undo the provider's prompt cache.
    const text = await review.context(sessionID);
    if (text !== undefined) messages.push({ role: "user", content: [{ type: "text", text }] });
  });
  await session.hook("experimental.idle", ({ sessionID }) => review.stopping(sessionID));
}
