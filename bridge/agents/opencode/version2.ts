// OpenCode 2's plugin interface, as far as it is used here.
import type { PluginSettings } from "../../plugin/program.ts";
import { Review } from "../../plugin/review.ts";
import { WAKE_PROMPT } from "../../plugin/wake-prompt.ts";

interface TextPart {
  type: "text";
  text: string;
}

export type Cleanup = () => void;

export interface SessionEvents {
  prompt: { sessionID: string; prompt: { text: string } };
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

interface ServerEvent {
  type: string;
  data?: { sessionID?: string };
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
  shell: {
    hook(
      name: "create.before",
      listener: (event: { env: Record<string, string | undefined> }) => Promise<void>,
    ): Promise<unknown>;
  };
  event: { subscribe(options: { signal: AbortSignal }): AsyncIterable<ServerEvent> };
  tool: {
    transform(edit: (tools: { add(tool: Tool): void }) => void): Promise<unknown>;
    hook(name: "execute.before", listener: (event: ToolEvent) => Promise<void>): Promise<unknown>;
  };
}

const TURN_ENDS = ["session.execution.succeeded", "session.execution.failed", "session.execution.interrupted"];
const SESSION_ENDS = ["session.deleted", "session.archived"];

export async function version2(
  settings: PluginSettings,
  { location, session, tool, shell, event }: Context,
): Promise<Cleanup | undefined> {
  const resume = async (sessionID: string, text: string): Promise<void> =>
    void (await session.synthetic({ sessionID, text }));
  const review = await Review.open(settings, {
    agent: "opencode",
    directory: location.directory,
    parentOf: async (sessionID) => (await session.get({ sessionID })).parentID ?? undefined,
    switchAgent: async (sessionID, agent) => void (await session.switchAgent({ sessionID, agent })),
    resume,
  });
  if (!review) return undefined;

  /** The sessions of this folder. The server's events are of every folder's. */
  const here = new Set<string>();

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
  // OpenCode is told to deny by an error.
  await tool.hook("execute.before", async (call) => {
    const denial = await review.denial(call.sessionID, call.tool, call.input);
    if (denial !== undefined) throw new Error(denial);
  });
  await shell.hook("create.before", async ({ env }) => {
    if (env.OPENCODE_SESSION_ID) env.OPENCODE_SESSION_ID = await review.mainSession(env.OPENCODE_SESSION_ID);
  });
  await session.hook("prompt", async ({ sessionID, prompt }) => review.prompted(sessionID, prompt.text));
  await session.hook("context", async ({ sessionID, system, messages }) => {
    here.add(sessionID);
    system.push({ type: "text", text: review.rules });
    // A last message, as a system prompt that changes would undo the provider's prompt cache.
    const text = await review.context(sessionID);
    if (text !== undefined) messages.push({ role: "user", content: [{ type: "text", text }] });
  });
  await session.hook("experimental.idle", async ({ sessionID }) => {
    if (await review.hasNewsAtStop(sessionID)) await resume(sessionID, WAKE_PROMPT).catch(() => {});
  });

  const unloaded = new AbortController();
  const follow = async (): Promise<void> => {
    for await (const { type, data: { sessionID = "" } = {} } of event.subscribe({ signal: unloaded.signal })) {
      if (!here.has(sessionID)) continue;
      if (type === "session.execution.failed") await review.failed(sessionID);
      if (TURN_ENDS.includes(type)) review.idle(sessionID);
      if (type.endsWith(".asked")) await review.waiting(sessionID);
      // The plugin of its new folder takes over.
      if (type === "session.moved") here.delete(sessionID);
      if (SESSION_ENDS.includes(type) && here.delete(sessionID)) await review.ended(sessionID);
    }
  };
  follow().catch(() => {});
  return () => {
    unloaded.abort();
    review.close();
  };
}
