import { expect, test } from "bun:test";
import type { Client } from "../../shared/client/client.ts";
import { Link, LinkLost } from "../../shared/client/link.ts";
import { dial } from "../../shared/client/socket.ts";
import { waitForPlan } from "../../shared/client/waiting.ts";
import { cleanUp } from "../support/cleanup.ts";
import { numbered, Repo } from "../support/repo.ts";
import { until } from "../support/wait.ts";
import { scaled, seededDice } from "./size.ts";

const KILLS = scaled(1000, 60);
const KILLS_PER_REVIEW = scaled(100, 30);
const OUTCOMES = ["approved", "rejected", "closed"] as const;

type Dice = ReturnType<typeof seededDice>;

/** What clients were told, to hold the database against. */
class Ledger {
  running = true;
  acknowledged = 0;
  readonly bodies = new Set<string>();
  readonly resolved = new Set<string>();
  readonly drafts = new Map<string, string>();
  readonly plans = new Set<string>();
  readonly decisions = new Map<string, string>();
  readonly approvalsSent = new Set<string>();
  readonly agentsWereTold = new Map<string, string>();
  readonly violations: string[] = [];

  /** A write whose client gave up was never acknowledged: it may be stored or not, but not twice. */
  async write<T>(request: Promise<T>, record: (result: T) => unknown): Promise<void> {
    try {
      record(await request);
      this.acknowledged++;
    } catch (error) {
      if (!(error instanceof LinkLost)) throw error;
    }
  }

  async keepDoing(step: (count: number) => Promise<unknown>): Promise<void> {
    for (let count = 0; this.running; count++) {
      await step(count).catch((error) => {
        if (!(error instanceof LinkLost)) this.violations.push(String(error));
      });
    }
  }
}

function comment(ledger: Ledger, client: Client, name: string, dice: Dice): Promise<void> {
  const mine: string[] = [];
  return ledger.keepDoing(async (count) => {
    const body = `${name} ${count}`;
    const kind = mine.length === 0 ? 0 : dice(3);
    if (kind === 0) {
      const place = { path: "a.txt", line: 1 + dice(50) };
      return ledger.write(client.request("thread/add", { place, body }), ({ id }) => [
        mine.push(id),
        ledger.bodies.add(body),
      ]);
    }
    const id = mine[dice(mine.length)];
    if (kind === 1) return ledger.write(client.request("thread/reply", { id, body }), () => ledger.bodies.add(body));
    return ledger.write(client.request("thread/resolve", { id, resolved: true }), () => ledger.resolved.add(id));
  });
}

function type(ledger: Ledger, client: Client): Promise<void> {
  return ledger.keepDoing((count) => {
    const draft = { id: `typing-${count}`, text: `half a thought ${count}` };
    return ledger.write(client.request("draft/save", draft), () => ledger.drafts.set(draft.id, draft.text));
  });
}

/** Submits plans, and tries every way there is to get one approved without the person. */
function propose(ledger: Ledger, client: Client, agent: string): Promise<void> {
  return ledger.keepDoing(async (count) => {
    const session = { agent, id: `session-${count}` };
    const title = `${agent} ${count}`;
    const { plan } = await client.request("plan/submit", { title, markdown: `Do ${title}`, session });
    ledger.plans.add(title);
    ledger.acknowledged++;
    const { id, revision } = plan;
    const decided = client.request("plan/decide", { id, revision, outcome: "approved" });
    if (await decided.then(Boolean, () => false)) ledger.violations.push(`an agent approved ${title}`);
    await client.request("session/approvedInAgent", { session });
    const { allowed } = await client.request("gate/check", { session, tool: "edit" });
    if (allowed && !ledger.approvalsSent.has(id)) ledger.violations.push(`the gate opened for ${title}`);
    const { state } = await waitForPlan(client, id, { waitMs: 1000 });
    if (state !== "pending") ledger.agentsWereTold.set(id, state);
    // One session in ten stays.
    if (state !== "pending" && count % 10 > 0) await client.request("session/event", { session, event: "end" });
  });
}

function decide(ledger: Ledger, client: Client, dice: Dice): Promise<void> {
  return ledger.keepDoing(async () => {
    const pending = (await client.request("plan/list", {})).find((plan) => plan.state === "pending");
    if (!pending) return Bun.sleep(2);
    const { id, revision } = pending;
    const outcome = OUTCOMES[dice(OUTCOMES.length)];
    if (outcome === "approved") ledger.approvalsSent.add(id);
    const decision = client.request("plan/decide", { id, revision, outcome, comments: [`on ${id}`] });
    await ledger
      .write(decision, () => {
        if (ledger.decisions.has(id)) ledger.violations.push(`two decisions on ${id} both won`);
        ledger.decisions.set(id, outcome);
      })
      .catch((error) => {
        // The other person was first.
        if (error.kind !== "conflict") throw error;
      });
  });
}

/** Kills each server once it has acknowledged something, at a random moment of what follows. */
async function kill(ledger: Ledger, repo: Repo, dice: Dice): Promise<void> {
  for (let kills = 0; kills < KILLS_PER_REVIEW; kills++) {
    const { link, pid } = await until(async () => {
      const link = new Link(await until(() => dial(repo.places)));
      return { link, ...(await link.request("server/status", {})) };
    });
    const wanted = ledger.acknowledged + 1 + dice(40);
    await until(
      () => ledger.acknowledged >= wanted,
      () => `writes go on; ${ledger.violations}`,
    );
    process.kill(pid, "SIGKILL");
    await link.closed;
  }
}

const doubled = (all: string[]): string[] => all.toSorted().filter((one, index, sorted) => one === sorted[index + 1]);

async function audit(ledger: Ledger, repo: Repo): Promise<void> {
  await repo.killServer();
  const client = repo.client();
  expect(ledger.violations).toEqual([]);

  const threads = await client.request("thread/list", { includeArchived: true });
  const bodies = threads.flatMap((thread) => [thread, ...thread.replies].map((message) => message.body));
  expect([...ledger.bodies.difference(new Set(bodies))]).toEqual([]);
  expect(doubled(bodies)).toEqual([]);
  expect(threads.filter((thread) => ledger.resolved.has(thread.id) && !thread.resolved)).toEqual([]);

  const drafts = new Map((await client.request("draft/list", {})).map((draft) => [draft.id, draft.text]));
  expect([...ledger.drafts].filter(([id, text]) => drafts.get(id) !== text)).toEqual([]);

  const plans = await client.request("plan/list", {});
  const titles = plans.map((plan) => plan.title);
  expect([...ledger.plans.difference(new Set(titles))]).toEqual([]);
  expect(doubled(titles)).toEqual([]);
  expect(plans.filter((plan) => plan.state === "approved" && !ledger.approvalsSent.has(plan.id))).toEqual([]);
  expect(ledger.decisions.size).toBeGreaterThan(0);
  for (const [id, outcome] of [...ledger.decisions, ...ledger.agentsWereTold]) {
    const { state, comments } = await client.request("plan/get", { id });
    expect({ id, state, comments: comments.map(({ body }) => body) }).toEqual({
      id,
      state: outcome,
      comments: [`on ${id}`],
    });
  }
}

test(`over ${KILLS} kills nothing acknowledged is lost or doubled, and only the person approves`, async () => {
  const totals = { writes: 0, decisions: 0 };
  for (let review = 0; review < KILLS / KILLS_PER_REVIEW; review++) {
    const repo = new Repo({ "a.txt": "" }).write({ "a.txt": numbered(50) });
    const ledger = new Ledger();
    const dice = (stream: number): Dice => seededDice(10 * review + stream);
    await Promise.all([
      comment(ledger, repo.client(), "person", dice(0)),
      comment(ledger, repo.agent("reviewer"), "reviewer", dice(1)),
      type(ledger, repo.client()),
      propose(ledger, repo.agent("first"), "first"),
      propose(ledger, repo.agent("second"), "second"),
      decide(ledger, repo.client(), dice(2)),
      decide(ledger, repo.client(), dice(3)),
      kill(ledger, repo, dice(4)).finally(() => {
        ledger.running = false;
      }),
    ]);
    await audit(ledger, repo);
    await cleanUp();
    totals.writes += ledger.acknowledged;
    totals.decisions += ledger.decisions.size;
  }
  console.log(`${KILLS} kills, ${totals.writes} acknowledged writes, ${totals.decisions} of them decisions`);
});
