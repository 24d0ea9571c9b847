import { randomUUID } from "node:crypto";
import { fileURLToPath } from "node:url";
import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { CallToolRequestSchema, type CallToolResult, ListToolsRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import * as z from "zod";
import { Client } from "../../shared/client/client.ts";
import { Failure, messageOf } from "../../shared/errors.ts";
import { requireRoot, rootAround } from "../../shared/places.ts";
import { planRootOf } from "../../shared/sessions/gate-files.ts";
import { visibleLine } from "../../shared/text/visible.ts";
import { RELEASE } from "../../shared/wire.ts";
import { AGENTS, agentNamed } from "../agents/main.ts";
import { callerRecord } from "../caller.ts";
import { PLANNING_RULES } from "../planning-rules.ts";
import { TOOLS } from "../tools/index.ts";
import type { ToolCall } from "../tools/tool.ts";

const ROOTS_PATIENCE_MS = 5000;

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
  const clients = new Map<string, Client>();
  const agent = (): string => agentName(options, server.getClientVersion()?.name);
  const clientFor = (root: string): Client =>
    clients.getOrInsertComputed(root, () => new Client({ root, hello: { role: "agent", name: agent() } }));

  /** The folders that the client says it works in. It may change them, so it is asked each time. */
  async function offeredFolders(): Promise<string[]> {
    if (!server.getClientCapabilities()?.roots) return [];
    const { roots } = await server.listRoots(undefined, { timeout: ROOTS_PATIENCE_MS }).catch(() => ({ roots: [] }));
    return roots.filter(({ uri }) => uri.startsWith("file://")).map(({ uri }) => fileURLToPath(uri));
  }

  /** Where no hook has said which worktree the session is in. Of several offered, the one that we were started in. */
  async function projectRoot(): Promise<string> {
    const own = process.env[agentNamed(agent())?.mcp?.projectVariable ?? ""] || ".";
    const offered = (await offeredFolders()).flatMap((folder) => rootAround(folder) ?? []);
    return offered.find((root) => root === rootAround(own)) ?? offered[0] ?? requireRoot(own);
  }

  async function callerOf(meta: unknown): Promise<Pick<ToolCall, "client" | "planClient" | "session">> {
    const id = CallMeta.parse(meta).sessionId;
    const hasHooks = agentNamed(agent()) !== undefined;
    const record = hasHooks ? callerRecord(agent(), id) : undefined;
    if (record && !record.keptByServer) {
      const session = { agent: record.agent, id: record.id };
      return { session, client: clientFor(record.root), planClient: clientFor(planRootOf(record, record.root)) };
    }
    const own = hasHooks
      ? { id, pid: process.ppid > 1 ? process.ppid : undefined }
      : { id: ownSessionId, pid: process.pid };
    return { session: { agent: agent(), ...own }, client: clientFor(await projectRoot()) };
  }

  server.setRequestHandler(ListToolsRequestSchema, () => ({
    tools: TOOLS.map(({ name, title, description, inputSchema, readOnly }) => ({
      ...{ name, title, description, inputSchema },
      annotations: {
        // No tool changes the user's files, so the hint is stretched for an agent that would otherwise lose one.
        readOnlyHint: readOnly || agentNamed(agent())?.mcp?.needsReadOnlyTools === true,
        openWorldHint: false,
      },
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
      const caller = await callerOf(params._meta);
      return answer(await tool.run(params.arguments, { ...caller, waitMs: options.waitMs, signal, onRound }));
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
