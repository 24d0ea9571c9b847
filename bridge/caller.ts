// Which agent session is behind an MCP call or a shell command, by the records that the hooks keep.
import type { SessionRef } from "../shared/protocol/index.ts";
import { liveRecords, recordAbove, type SessionRecord } from "../shared/sessions/records.ts";
import type { Agent } from "./agents/agent.ts";
import { AGENTS } from "./agents/main.ts";

/** `id` is a session's or one of its subagents'. Without one, the processes above this one tell. */
export function callerRecord(agent: string, id: string | undefined): SessionRecord | undefined {
  const records = liveRecords().filter((record) => record.agent === agent);
  if (id === undefined) return recordAbove(agent, process.ppid, records);
  return records.find((record) => record.id === id) ?? records.find(({ subagents }) => subagents?.includes(id));
}

const isSet = (variable: string): boolean => Boolean(process.env[variable]);

// Loaded here, since every hook imports this file and none needs it.
const inTerminal = (): boolean => process.getBuiltinModule("node:tty").isatty(0);

function shellOwner(): Agent | undefined {
  return AGENTS.find(
    ({ shell }) => shell.marks.some(isSet) || (shell.inheritedMarks?.some(isSet) === true && !inTerminal()),
  );
}

/** The agent whose shell this is. */
export const shellAgent = (): string | undefined => shellOwner()?.name;

export function shellSession(): SessionRef | undefined {
  const owner = shellOwner();
  if (!owner) return undefined;
  const id = process.env[owner.shell.sessionVariable ?? ""] || undefined;
  return { agent: owner.name, id: callerRecord(owner.name, id)?.id ?? id };
}
