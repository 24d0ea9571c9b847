import { pathToFileURL } from "node:url";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { ListRootsRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import { afterTest } from "./cleanup.ts";
import { LOOKOVER, type Repo } from "./repo.ts";

/** The MCP SDK's client, talking to a real `lookover mcp`. */
export class McpAgent {
  private constructor(readonly sdk: Client) {}

  static async start(
    repo: Repo,
    {
      name = "test-agent",
      args = [] as string[],
      cwd = repo.root,
      env = {},
      command = [LOOKOVER],
      roots = [] as string[],
    } = {},
  ) {
    const sdk = new Client({ name, version: "1" }, { capabilities: roots.length > 0 ? { roots: {} } : {} });
    const offered = roots.map((root) => ({ uri: pathToFileURL(root).href }));
    if (offered.length > 0) sdk.setRequestHandler(ListRootsRequestSchema, () => ({ roots: offered }));
    await sdk.connect(
      new StdioClientTransport({
        command: command[0],
        args: [...command.slice(1), "mcp", ...args],
        cwd,
        env: { ...repo.env, ...env },
      }),
    );
    afterTest(() => sdk.close());
    return new McpAgent(sdk);
  }

  async attempt(name: string, args: Record<string, unknown>): Promise<{ text: string; isError: boolean }> {
    const result = await this.sdk.callTool({ name, arguments: args }, undefined, { timeout: 120_000 });
    return { text: result.content.map((part) => part.text).join("\n"), isError: result.isError === true };
  }

  async call(name: string, args: Record<string, unknown>): Promise<string> {
    const { text, isError } = await this.attempt(name, args);
    if (isError) throw new Error(text);
    return text;
  }

  review(action: string, args: Record<string, unknown> = {}): Promise<string> {
    return this.call("review", { action, ...args });
  }

  /** Submits a plan and, as a model is told to, calls again by id until it is decided. */
  async plan(title: string, markdown: string): Promise<string> {
    let answer = await this.call("plan_review", { title, markdown });
    for (let id = pendingId(answer); id; id = pendingId(answer)) answer = await this.call("plan_review", { id });
    return answer;
  }
}

export function pendingId(answer: string): string | undefined {
  return /^Plan (\S+) is pending/.exec(answer)?.[1];
}
