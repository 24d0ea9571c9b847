// OpenCode 1's plugin interface, as far as it is used here.
import type { PluginSettings } from "../../plugin/program.ts";
import { Review } from "../../plugin/review.ts";
import { WAKE_PROMPT } from "../../plugin/wake-prompt.ts";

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

interface EventProperties {
  sessionID?: string;
  info?: { id: string };
  error?: { name: string };
}

export interface Hooks {
  tool?: Record<string, Tool>;
  dispose?(): Promise<void>;
  "chat.message"?(input: { sessionID: string }, output: { parts: { type: string; text?: string }[] }): Promise<void>;
  "shell.env"?(input: { sessionID?: string }, output: { env: Record<string, string> }): Promise<void>;
  event?(input: { event: { type: string; properties: unknown } }): Promise<void>;
  "tool.definition"?(input: { toolID: string }, output: { description: string; jsonSchema?: object }): Promise<void>;
  "tool.execute.before"?(input: { tool: string; sessionID: string }, output: { args: unknown }): Promise<void>;
  "experimental.session.compacting"?(input: { sessionID: string }): Promise<void>;
  "experimental.chat.system.transform"?(input: unknown, output: { system: string[] }): Promise<void>;
  "experimental.chat.messages.transform"?(input: unknown, output: { messages: Message[] }): Promise<void>;
}

const APPROVED = "The plan is approved. Implement it.";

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

  const resume = async (id: string, text: string): Promise<void> =>
    void (await client.session.promptAsync(prompt(id, text)));

  const review = await Review.open(settings, {
    agent: "opencode",
    directory,
    parentOf: async (id) => (await client.session.get({ path: { id } })).data?.parentID,
    async switchAgent(id, agent) {
      if (lastPrompt.get(id)?.agent === agent) return;
      await client.session.prompt(prompt(id, APPROVED, { agent, noReply: true }));
    },
    resume,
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
    // OpenCode is told to deny by an error.
    async "tool.execute.before"({ sessionID, tool }, { args }) {
      const denial = await review.denial(sessionID, tool, args);
      if (denial !== undefined) throw new Error(denial);
    },
    async "shell.env"({ sessionID }, { env }) {
      if (sessionID) env.OPENCODE_SESSION_ID = await review.mainSession(sessionID);
    },
    async "chat.message"({ sessionID }, { parts }) {
      const text = parts.find(({ type }) => type === "text")?.text ?? "";
      if (text !== APPROVED) review.prompted(sessionID, text);
    },
    dispose: async () => review.close(),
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
      const { sessionID = "", info, error } = (properties ?? {}) as EventProperties;
      // A turn that failed, or that the person broke off, is not kept going.
      if (type === "session.error" && working.delete(sessionID)) {
        if (error?.name !== "MessageAbortedError") await review.failed(sessionID);
        if (!working.has(sessionID)) review.idle(sessionID);
      }
      if (type === "session.idle" && working.delete(sessionID)) {
        if (await review.hasNewsAtStop(sessionID)) await resume(sessionID, WAKE_PROMPT).catch(() => {});
        else if (!working.has(sessionID)) review.idle(sessionID);
      }
      if (type.endsWith(".asked") && working.has(sessionID)) await review.waiting(sessionID);
      if (type === "session.deleted" && info) await review.ended(info.id);
    },
  };
}
