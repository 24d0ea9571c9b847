import { Argument, type Command } from "commander";
import { AGENT_NAMES } from "../../shared/agents.ts";
import { secondsAsMs } from "../options.ts";

const DEFAULT_WAIT_MS = 50_000;

export function addEndpointCommands(program: Command): void {
  program
    .command("mcp")
    .description("serve the agent's tools over MCP")
    .option("--agent <name>", "the agent's name (default: what the MCP client calls itself)")
    .option("--wait <seconds>", "how long one call waits for the person (default: 50)", secondsAsMs)
    .action(async ({ agent, wait }: { agent?: string; wait?: number }) => {
      await (await import("../../bridge/mcp/main.ts")).runMcp({ agent, waitMs: wait ?? DEFAULT_WAIT_MS });
    });
  program
    .command("lsp")
    .description("serve an editor over LSP")
    .option("--stdio", "accepted, since many editors pass it")
    .action(async () => (await import("../lsp/relay.ts")).runLspRelay(process.cwd()));
  program
    .command("hook")
    .description("answer one of an agent's hook events")
    .addArgument(new Argument("<agent>").choices(AGENT_NAMES))
    .action(async (agent: string) => {
      process.exitCode = await (await import("../../bridge/main.ts")).runHook([agent]);
    });
}
