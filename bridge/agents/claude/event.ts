// What Claude Code sends to a hook, and which session and worktree that is about.
import * as z from "zod/mini";
import { rootAround } from "../../../shared/places.ts";
import { COMMON_FIELDS, looseText, parsePayload } from "../../hooks/adapter.ts";
import type { Hook } from "../../hooks/hook.ts";
import { sameRepository } from "../../hooks/worktrees.ts";

const Event = z.object({
  ...COMMON_FIELDS,
  agent_id: looseText,
  permission_mode: looseText,
  source: looseText,
  prompt: looseText,
  command_name: looseText,
  notification_type: looseText,
  tool_input: z.catch(
    z.looseObject({
      command: looseText,
      file_path: looseText,
      notebook_path: looseText,
      markdown: looseText,
      plan: looseText,
      planFilePath: looseText,
    }),
    {},
  ),
  tool_response: z.catch(z.object({ plan: looseText, awaitingLeaderApproval: z.optional(z.boolean()) }), {}),
  tool_calls: z.catch(z.array(z.object({ tool_name: z.string(), tool_response: z.optional(z.unknown()) })), []),
});
export type Event = z.infer<typeof Event>;

/** Where a person sees Claude Code's own prompt. Under any other entry point, a program may answer it. */
export const isAttended = (): boolean =>
  /^(cli|claude-vscode|claude-desktop.*)$/.test(process.env.CLAUDE_CODE_ENTRYPOINT || "cli");

export const projectOf = (event: Event): string => process.env.CLAUDE_PROJECT_DIR || event.cwd;

/** `cwd` follows both a move to another worktree and a mere `cd` into another repository. The project follows neither. */
function workFolder(event: Event): string {
  const [project, current] = [projectOf(event), event.cwd].map(rootAround);
  const hasMoved = project && current && current !== project && sameRepository(project, current);
  return hasMoved ? current : projectOf(event);
}

/** Nothing outside a repository. */
export function enterEvent(payload: unknown, hook: Hook): Event | undefined {
  const event = parsePayload(Event, payload);
  const mode = event.permission_mode === "plan" ? undefined : event.permission_mode;
  return hook.enter(workFolder(event), event.session_id, { subagent: event.agent_id, mode }) ? event : undefined;
}
