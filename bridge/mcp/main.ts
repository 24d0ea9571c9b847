import { randomUUID } from "node:crypto";
import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { CallToolRequestSchema, type CallToolResult, ListToolsRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import * as z from "zod";
import { Client } from "../../shared/client/client.ts";
import { Failure, messageOf } from "../../shared/errors.ts";
import { requireRoot } from "../../shared/places.ts";
import type { SessionRef } from "../../shared/protocol/index.ts";
import { visibleLine } from "../../shared/text/visible.ts";
import { RELEASE } from "../../shared/wire.ts";
import { AGENTS, agentNamed } from "../agents/main.ts";
import { PLANNING_RULES } from "../planning-rules.ts";
import { TOOLS } from "../tools/index.ts";

export interface McpOptions {
  agent?: string;
  /** How long one call waits for the person before it answers "not yet". */
  waitMs: number;
}

function rulesFor(agent = ""): string {
  const own = agentNamed(agent)?.mcp?.ownPlan;
  if (own === undefined) return PLANNING_RULES;
  return `${PLANNING_RULES}\n- In your own plan mode, present the plan with ${own} instead: that opens the same review.`;
}

const CallMeta = z.object({ sessionId: z.string().min(1).optional() }).catch({});

const answer = (text: string): CallToolResult => ({ content: [{ type: "text", text }] });

function agentName(options: McpOptions, clientName = ""): string {
  const hooked = AGENTS.find(({ mcp }) => mcp?.client.test(clientName))?.name;
  return options.agent ?? hooked ?? (clientName.slice(0, 200) || "agent");
}

/** Serves the tools on stdio until the client leaves. Outside a repository it still starts, and each call says why it cannot work. */
export async function runMcp(options: McpOptions): Promise<void> {
  const server = new Server(
    { name: "lookover", version: RELEASE },
    { capabilities: { tools: {} }, instructions: rulesFor(options.agent) },
  );
  const ownSessionId = randomUUID();
  let client: Client | undefined;

  function sessionOf(agent: string, meta: unknown): SessionRef {
    if (!agentNamed(agent)) return { agent, id: ownSessionId, pid: process.pid };
    return { agent, id: CallMeta.parse(meta).sessionId, pid: process.ppid > 1 ? process.ppid : undefined };
  }

  server.setRequestHandler(ListToolsRequestSchema, () => ({
    tools: TOOLS.map(({ name, title, description, inputSchema }) => ({
      ...{ name, title, description, inputSchema },
      // Neither changes the user's files, and agents offer only read-only tools in their plan modes.
      annotations: { readOnlyHint: true, openWorldHint: false },
    })),
  }));

  server.setRequestHandler(CallToolRequestSchema, async ({ params }, { signal, sendNotification }) => {
    const progressToken = params._meta?.progressToken;
    let progress = 0;
    const onRound = (): void => {
      if (progressToken === undefined) return;
      const waiting = { progressToken, progress: ++progress, message: "Waiting for the user" };
      sendNotification({ method: "notifications/progress", params: waiting }).catch(() => {});
    };
    try {
      const tool = TOOLS.find(({ name }) => name === params.name);
      if (!tool) throw new Failure("invalid", `there is no tool ${params.name}; use review or plan_review`);
      const agent = agentName(options, server.getClientVersion()?.name);
      const project = process.env[agentNamed(agent)?.mcp?.projectVariable ?? ""] || ".";
      client ??= new Client({ root: requireRoot(project), hello: { role: "agent", name: agent } });
      const session = sessionOf(agent, params._meta);
      return answer(await tool.run(params.arguments, { client, session, waitMs: options.waitMs, signal, onRound }));
    } catch (error) {
      return { ...answer(visibleLine(messageOf(error))), isError: true };
    }
  });

  await server.connect(new StdioServerTransport());
  await new Promise<void>((resolve) => {
    server.onclose = resolve;
    process.stdin.on("end", resolve).on("error", () => resolve());
  });
}
