// What opens in the editor without being asked for: a plan that waits, and the place that an agent points at.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { agentLabel, decisionLabel } from "../../shared/plan/labels.ts";
import type { PlanSummary, Selection } from "../../shared/protocol/index.ts";
import { versionOf } from "../../shared/sides.ts";
import type { Editor } from "./editor.ts";

const keyOf = ({ id, revision }: PlanSummary): string => `${id}.${revision}`;

export class Popups {
  private readonly announced = new Set<string>();
  private readonly opened = new Set<string>();

  constructor(private readonly editor: Editor) {}

  async planChanged(plan: PlanSummary): Promise<void> {
    const key = keyOf(plan);
    if (plan.state === "pending" && !this.announced.has(key)) {
      this.announced.add(key);
      if (plan.popsUp) this.editor.tell(`A plan from ${agentLabel(plan.agent)} waits for you`);
    }
    if (plan.state !== "pending" && this.announced.delete(key)) this.editor.tell(`Plan ${decisionLabel(plan)}`);
    await this.offerPlan();
  }

  /** Announces the plans that were submitted before this editor connected. */
  async announceWaiting(): Promise<void> {
    for (const plan of await this.editor.ask("plan/list", {})) await this.planChanged(plan);
  }

  /** Opens the plan at the head of the queue, once, and not while the person types. */
  async offerPlan(): Promise<void> {
    const { editor } = this;
    const [next] = await editor.ask("plan/queue", {});
    if (!next || this.opened.has(keyOf(next))) return;
    const plan = await editor.ask("plan/get", { id: next.id });
    if (editor.peer.typing || this.opened.has(keyOf(plan))) return;
    this.opened.add(keyOf(plan));
    const file = editor.documents.planFile(plan);
    if (!editor.bufferOf(file)) editor.show(file, false);
  }

  async raise(): Promise<void> {
    this.opened.clear();
    this.editor.tell("The review is here, in code actions and diagnostics");
    await this.offerPlan();
  }

  async reveal({ scope, path, side, line }: Selection): Promise<void> {
    const { editor } = this;
    const file = join(editor.host.places.root, path);
    if (!existsSync(file)) return editor.tell(`The agent points at ${path}, which is deleted`);
    const buffer = editor.bufferOf(file);
    const from = versionOf(await editor.ask("review/file", { scope, path, live: true }), side);
    const to = buffer ? editor.versionOf(buffer.text) : (await editor.ask("review/file", { path })).newVersion;
    const [here] = line && from && to ? await editor.ask("text/follow", { from, to, lines: [line] }) : [];
    if (!editor.peer.typing) editor.show(file, true, here?.line ?? 1);
  }
}
