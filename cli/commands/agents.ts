import type { Command } from "commander";
import { agentLabel } from "../../shared/plan/labels.ts";
import type { AgentSession } from "../../shared/protocol/index.ts";
import { sessionStateLabel } from "../../shared/sessions/labels.ts";
import { visibleLine } from "../../shared/text/visible.ts";
import { connect } from "../connection.ts";
import { table } from "../format/table.ts";
import { withJson } from "../options.ts";
import { type JsonOption, report } from "../output.ts";

const rowOf = (each: AgentSession): string[] => [each.id, agentLabel(each.agent), sessionStateLabel(each), each.title];

async function agents(options: JsonOption): Promise<void> {
  const { sessions, delivery } = await (await connect()).request("session/list", {});
  const lines = sessions.length > 0 ? table(sessions.map(rowOf)) : ["No agent session is running in this worktree"];
  const outstanding = delivery && delivery.state !== "delivered" ? [visibleLine(delivery.text)] : [];
  await report(options, sessions, () => [...lines, ...outstanding]);
}

export function addAgentCommands(program: Command): void {
  withJson(program.command("agents")).description("list this worktree's agent sessions").action(agents);
}
