import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { Client as McpClient } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { CallToolResultSchema } from "@modelcontextprotocol/sdk/types.js";
import { Client } from "../../shared/client/client.ts";
import { ownProgram } from "../../shared/install.ts";
import { placeLabel } from "../../shared/labels.ts";
import type { Plan } from "../../shared/protocol/index.ts";
import { RELEASE } from "../../shared/wire.ts";
import { AFTER, answerTo, INVITATION, PLAN, PLAN_TITLE, ROUND_DONE, reworked, UNASKED } from "./story.ts";

const NAME = "scripted agent";
/** Slow enough to watch the diff grow. */
const PAUSE_MS = 500;

export function writeFiles(root: string, files: Record<string, string>): void {
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), text);
  }
}

function revised(plan: Plan): string {
  if (plan.state === "edited") return plan.markdown;
  const remark = plan.state === "rejected" ? "You rejected it" : "You closed it";
  return `${PLAN}\n## Revision ${plan.revision + 1}\n\n${remark}. A real agent would think again; a script can only ask again.\n`;
}

/**
 * The demo's agent. All that it does, it does through the MCP tools. Where a model would read their answers, the
 * script looks the same facts up over the protocol.
 */
export class ScriptedAgent {
  private readonly mcp = new McpClient({ name: NAME, version: RELEASE });
  private readonly observer: Client;
  private readonly stopped = new AbortController();
  private lastSentAt: string | undefined;

  constructor(private readonly root: string) {
    this.observer = new Client({ root, hello: { role: "agent", name: NAME } });
  }

  async run(): Promise<void> {
    const env = { LOOKOVER_HOME: process.env.LOOKOVER_HOME ?? "" };
    await this.mcp.connect(
      new StdioClientTransport({ command: ownProgram(), args: ["mcp"], cwd: this.root, env, stderr: "ignore" }),
    );
    await this.getApproval();
    for (const [path, text] of Object.entries(AFTER)) {
      await this.pause();
      writeFiles(this.root, { [path]: text });
    }
    await this.call("review", { action: "comment_add", ...INVITATION });
    for (;;) {
      await this.pause();
      await this.answerComments();
      await this.workOnSentReview();
    }
  }

  async stop(): Promise<void> {
    this.stopped.abort();
    this.observer.close();
    await this.mcp.close();
  }

  private async getApproval(): Promise<void> {
    for (let markdown = PLAN; ; ) {
      await this.call("plan_review", { title: PLAN_TITLE, markdown });
      let plan = await this.latestPlan();
      while (plan.state === "pending") {
        await this.call("plan_review", { id: plan.id });
        plan = await this.latestPlan();
      }
      if (plan.state === "approved") return;
      await this.pause(3);
      markdown = revised(plan);
    }
  }

  private async latestPlan(): Promise<Plan> {
    const latest = (await this.observer.request("plan/list", {})).findLast((plan) => plan.agent === NAME);
    return this.observer.request("plan/get", { id: latest?.id ?? "" });
  }

  private async answerComments(): Promise<void> {
    for (const thread of await this.observer.request("thread/list", { live: true })) {
      if (thread.resolved || (thread.replies.at(-1) ?? thread).author.kind !== "user") continue;
      await this.call("review", { action: "comment_list", id: thread.id });
      await this.call("review", { action: "comment_reply", id: thread.id, body: answerTo(placeLabel(thread)) });
    }
  }

  private async workOnSentReview(): Promise<void> {
    const round = await this.observer.request("round/get", { live: true });
    if (!round || round.review.sentAt === this.lastSentAt) return;
    const isFirst = this.lastSentAt === undefined;
    this.lastSentAt = round.review.sentAt;
    await this.call("review", { action: "wait" });
    for (const { id, author, path, side, line, stale, resolved } of round.threads.map(({ thread }) => thread)) {
      if (author.kind !== "user" || side === "old" || line === undefined || stale || resolved) continue;
      const lines = readFileSync(join(this.root, path), "utf8").split("\n");
      writeFiles(this.root, { [path]: lines.with(line - 1, reworked(lines[line - 1] ?? "")).join("\n") });
      await this.call("review", { action: "comment_resolve", id });
    }
    if (!isFirst) return;
    writeFiles(this.root, UNASKED);
    await this.call("review", { action: "comment_add", ...ROUND_DONE });
  }

  private async call(name: string, args: Record<string, unknown>): Promise<void> {
    const { isError, content } = CallToolResultSchema.parse(await this.mcp.callTool({ name, arguments: args }));
    if (isError) throw new Error(content.map((part) => (part.type === "text" ? part.text : "")).join(" "));
  }

  private pause(times = 1): Promise<void> {
    return delay(times * PAUSE_MS, undefined, { signal: this.stopped.signal });
  }
}
