// Pi's extension interface, as far as it is used here.

export interface Context {
  cwd: string;
  hasUI: boolean;
  sessionManager: { getSessionId(): string };
  ui: { notify(text: string, kind: "info"): void };
}

interface Events {
  session_start: object;
  /** `prompt` is missing where an extension started the turn. */
  before_agent_start: { prompt?: string; systemPromptOptions: { sections: Record<string, string> } };
  context: { messages: object[] };
  tool_call: { toolName: string; input: unknown };
  agent_before_settle: { entries: object[]; outcome: string };
  agent_settled: object;
  session_shutdown: { reason: string };
}

interface Tool {
  name: string;
  label: string;
  description: string;
  parameters: object;
  executionMode: "sequential";
  execute(
    callId: string,
    args: unknown,
    signal: AbortSignal | undefined,
    onUpdate: unknown,
    context: Context,
  ): Promise<{ content: { type: "text"; text: string }[]; details: object }>;
}

export interface Pi {
  on<Name extends keyof Events>(name: Name, handler: (event: Events[Name], context: Context) => unknown): void;
  registerTool(tool: Tool): void;
  registerCommand(
    name: string,
    command: { description: string; handler(args: string, context: Context): Promise<void> },
  ): void;
  sendMessage(message: { customType: string; content: string; display: boolean }, options: { triggerTurn: true }): void;
}
