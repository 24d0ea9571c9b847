import { expect } from "bun:test";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { PLAN } from "../agents/person.ts";
import type { Repo, RunOptions } from "../support/repo.ts";

export const HOOKED = ["claude", "codex", "gemini"] as const;

const completed = (turn_id, item) =>
  JSON.stringify({ type: "event_msg", payload: { type: "item_completed", turn_id, item } });

/** One session of an agent, as the payloads that it sends to `lookover hook`. */
export class Hooks {
  readonly plansDir: string;
  readonly transcript: string;

  constructor(
    readonly repo: Repo,
    readonly agent: (typeof HOOKED)[number],
    readonly session = "s1",
    readonly options: RunOptions = {},
  ) {
    this.plansDir = join(repo.dir, `plans-${session}`);
    this.transcript = join(repo.dir, `transcript-${session}.jsonl`);
  }

  payload(hook_event_name: string, fields = {}): string {
    const common = {
      session_id: this.session,
      transcript_path: this.transcript,
      cwd: this.options.cwd ?? this.repo.root,
    };
    return JSON.stringify({ ...common, hook_event_name, turn_id: "turn-1", ...fields });
  }

  /** The hook's output, or undefined if it printed nothing. It must succeed. */
  async send(event: string, fields = {}) {
    const env = { GEMINI_PLANS_DIR: this.plansDir, ...this.options.env };
    const run = await this.repo.run(["hook", this.agent], { ...this.options, env, input: this.payload(event, fields) });
    expect(run).toMatchObject({ code: 0, stderr: "" });
    return run.stdout === "" ? undefined : JSON.parse(run.stdout);
  }

  /** What is added to the model's request for a new prompt. */
  async prompt(prompt = "go", fields = {}): Promise<string | undefined> {
    if (this.agent !== "gemini") {
      return (await this.send("UserPromptSubmit", { prompt, ...fields }))?.hookSpecificOutput?.additionalContext;
    }
    const output = await this.send("BeforeModel", { llm_request: { messages: [{ role: "user", content: prompt }] } });
    return output?.hookSpecificOutput?.llm_request.messages[1].content;
  }

  /** Why an edit is denied, if it is. */
  edit(file = join(this.repo.root, "a.txt"), fields = {}): Promise<string | undefined> {
    const tool_name = { claude: "Edit", codex: "apply_patch", gemini: "replace" }[this.agent];
    return this.tool({ tool_name, tool_input: { file_path: file }, ...fields });
  }

  shell(command: string, fields = {}): Promise<string | undefined> {
    const tool_name = this.agent === "gemini" ? "run_shell_command" : "Bash";
    return this.tool({ tool_name, tool_input: { command }, ...fields });
  }

  stop(stop_hook_active = false) {
    return this.send(this.agent === "gemini" ? "AfterAgent" : "Stop", { stop_hook_active });
  }

  /** Leaves a plan where the agent does, and returns the event with which it asks for approval. */
  async planEvent(markdown = PLAN): Promise<[string, object]> {
    if (this.agent === "claude")
      return ["PermissionRequest", { tool_name: "ExitPlanMode", tool_input: { plan: markdown } }];
    if (this.agent === "codex") {
      this.record({ type: "Plan", text: markdown });
      return ["Stop", { stop_hook_active: false }];
    }
    await Bun.write(join(this.plansDir, "plan.md"), markdown);
    return ["BeforeTool", { tool_name: "exit_plan_mode", tool_input: { plan_filename: "plan.md" } }];
  }

  /** How the agent would read the answer to its plan. `ask` is its own prompt. */
  async proposes(markdown = PLAN): Promise<{ answer: "allow" | "deny" | "ask"; text?: string }> {
    const output = await this.send(...(await this.planEvent(markdown)));
    const { behavior = output.decision, message = output.reason } = output.hookSpecificOutput?.decision ?? {};
    if (behavior === "allow" || output.systemMessage?.startsWith("Approved")) return { answer: "allow" };
    return behavior ? { answer: "deny", text: message } : { answer: "ask", text: output.systemMessage };
  }

  /** Adds an item to Codex's transcript. */
  record(item: object, turn = "turn-1"): void {
    writeFileSync(this.transcript, `${completed(turn, item)}\n`, { flag: "a" });
  }

  private async tool(fields: object): Promise<string | undefined> {
    const output = await this.send(this.agent === "gemini" ? "BeforeTool" : "PreToolUse", fields);
    if (output === undefined) return undefined;
    const { permissionDecision = output.decision, permissionDecisionReason = output.reason } =
      output.hookSpecificOutput ?? {};
    expect(permissionDecision).toBe("deny");
    return permissionDecisionReason;
  }
}

/** The command that `setup` wrote for an event. */
export function hookCommandIn(settingsFile: string, event: string): string {
  return JSON.parse(readFileSync(settingsFile, "utf8")).hooks[event].at(-1).hooks[0].command;
}
