// One story of a plan, which every surface must tell the same way.
import { expect } from "bun:test";
import type { Repo } from "../support/repo.ts";
import { agentProcess } from "./support.ts";

const STEPS = "1. Drop the table.\n2. Test it.\n";
export const FIRST_LINE = "KEEP the table.\n";

export interface PlanSurface {
  /** Waits until this revision is on screen and takes keys. */
  open(revision: number): Promise<unknown>;
  offersSendBack(): Promise<boolean>;
  /** Puts FIRST_LINE above the plan, and sends it back. */
  editAndSendBack(): Promise<unknown>;
  /** Waits until what the revision changed reads like this. */
  showsChanges(wanted: RegExp): Promise<unknown>;
  says(wanted: RegExp): Promise<unknown>;
  approve(): Promise<unknown>;
}

export async function playScenario(repo: Repo, surface: PlanSurface): Promise<void> {
  const [agent, person] = [repo.agent("claude"), repo.client()];
  const { pid, exit } = agentProcess();
  const session = { agent: "claude", id: "s1", pid };
  const submit = () => agent.request("plan/submit", { title: "Tables", markdown: STEPS, session });
  const decision = () => person.request("plan/wait", { id: "p1", timeoutMs: 60_000 });

  await submit();
  await surface.open(1);
  expect(await surface.offersSendBack()).toBe(false);

  // Another surface finishes one comment and leaves a second half typed.
  await person.request("draft/save", { id: "plan:p1:1:comment", text: "and mind the" });
  await person.request("plan/comment", { id: "p1", revision: 1, line: 2, body: "With real data." });
  await surface.says(/and mind the/);
  await surface.editAndSendBack();
  expect(await decision()).toMatchObject({
    state: "edited",
    markdown: FIRST_LINE + STEPS,
    comments: [{ body: "With real data.", line: 3, quote: ["2. Test it."] }, { body: "and mind the" }],
  });
  expect(await person.request("draft/list", {})).toEqual([]);

  // The revision drops the person's edit.
  await agent.request("plan/delivered", { id: "p1", revision: 1 });
  await submit();
  await surface.open(2);
  await surface.showsChanges(/your edit of revision 1[\s\S]*- ?KEEP the table/);

  await exit();
  await surface.says(/nobody is listening/i);
  await surface.approve();
  expect(await decision()).toMatchObject({ state: "approved", revision: 2, edited: false, comments: [] });
}
