// OpenCode 1's plugin interface, as far as it is used here.
import type { PluginSettings } from "./program.ts";
import { Review } from "./review.ts";

interface Model {
  providerID: string;
  modelID: string;
}

interface Message {
  info: { id: string; sessionID: string; role: string; agent?: string; model?: Model };
  parts: object[];
}

interface Prompt {
  path: { id: string };
  body: { agent?: string; model?: Model; noReply?: boolean; parts: { type: "text"; text: string }[] };
  throwOnError: true;
}

export interface Input {
  directory: string;
  client: {
    session: {
      get(options: { path: { id: string } }): Promise<{ data?: { parentID?: string } }>;
      prompt(options: Prompt): Promise<unknown>;
      promptAsync(options: Prompt): Promise<unknown>;
    };
  };
}

interface Tool {
  description: string;
  args: Record<string, never>;
  execute(args: unknown, call: { sessionID: string; abort: AbortSignal }): Promise<string>;
}

export interface Hooks {
  tool?: Record<string, Tool>;
  event?(input: { event: { type: string; properties: unknown } }): Promise<void>;
  "tool.definition"?(input: { toolID: string }, output: { description: string; jsonSchema?: object }): Promise<void>;
  "tool.execute.before"?(input: { tool: string; sessionID: string }, output: { args: unknown }): Promise<void>;
  "experimental.session.compacting"?(input: { sessionID: string }): Promise<void>;
  "experimental.chat.system.transform"?(input: unknown, output: { system: string[] }): Promise<void>;
  "experimental.chat.messages.transform"?(input: unknown, output: { messages: Message[] }): Promise<void>;
}

export async function version1(settings: PluginSettings, { directory, client }: Input): Promise<Hooks> {
  /** From a turn's first request until it is idle, which OpenCode may say twice. */
  const working = new Set<string>();
  /** A prompt of ours keeps the agent and the model of this one: with none named, it would run as build. */
  const lastPrompt = new Map<string, Message["info"]>();
  const compacting = new Set<string>();

  function prompt(id: string, text: string, changes: Partial<Prompt["body"]> = {}): Prompt {
    const { agent, model } = lastPrompt.get(id) ?? {};
    return { path: { id }, body: { agent, model, parts: [{ type: "text", text }], ...changes }, throwOnError: true };
  }

  const review = await Review.open(settings, {
    directory,
    parentOf: async (id) => (await client.session.get({ path: { id } })).data?.parentID,
    async switchAgent(id, agent) {
      if (lastPrompt.get(id)?.agent === agent) return;
      await client.session.prompt(prompt(id, "The plan is approved. Implement it.", { agent, noReply: true }));
    },
    resume: async (id, text) => void (await client.session.promptAsync(prompt(id, text))),
  });
  if (!review) return {};

  const tools = review.tools.map(({ name, description }): [string, Tool] => [
    name,
    { description, args: {}, execute: (args, call) => review.run(call.sessionID, name, args, call.abort) },
  ]);

  return {
    tool: Object.fromEntries(tools),
    // Given as `args`, every field would be required.
    async "tool.definition"({ toolID }, output) {
      const ours = review.tools.find(({ name }) => name === toolID);
      if (ours) output.jsonSchema = ours.inputSchema;
    },
    "tool.execute.before": ({ sessionID, tool }, { args }) => review.guard(sessionID, tool, args),
    "experimental.session.compacting": async ({ sessionID }) => void compacting.add(sessionID),
    "experimental.chat.system.transform": async (_, { system }) => void system.push(review.rules),
    // A last message, as a system prompt that changes would undo the provider's prompt cache.
    async "experimental.chat.messages.transform"(_, { messages }) {
      const info = messages.findLast((message) => message.info.role === "user")?.info;
      if (!info || compacting.delete(info.sessionID)) return;
      const { sessionID } = info;
      working.add(sessionID);
      lastPrompt.set(sessionID, info);
      const text = await review.context(sessionID);
      if (text === undefined) return;
      const id = `${info.id}_lookover`;
      const part = { id, sessionID, messageID: id, type: "text", text, synthetic: true };
      messages.push({ info: { ...info, id }, parts: [part] });
    },
    async event({ event: { type, properties } }) {
      const { sessionID = "", info } = (properties ?? {}) as { sessionID?: string; info?: { id: string } };
      // A turn that failed, or that the person broke off, is left stopped.
      if (type === "session.error") working.delete(sessionID);
      if (type === "session.idle" && working.delete(sessionID)) await review.stopping(sessionID);
      if (type === "session.deleted" && info) await review.ended(info.id);
    },
  };
}
