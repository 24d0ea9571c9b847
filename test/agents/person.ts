import { existsSync } from "node:fs";
import { join } from "node:path";
import { numbered, Repo } from "../support/repo.ts";
import { until } from "../support/wait.ts";

const PATIENCE_MS = 150_000;

export const PLAN = "# Plan: add b\n\n1. Create `b.txt`.\n";
export const REVISED = "# Plan: add b\n\n1. Create `b.txt` with a queue.\n";
export const EDITED = "# Plan: add b\n\n1. Create `b.txt` with a bounded Queue<T>.\n";

/** The reviewer of a repository that has one changed file. */
export class Person {
  readonly client;

  constructor(readonly repo = new Repo({ "a.txt": numbered(20) })) {
    repo.write({ "a.txt": numbered(20).replace("line 3\n", "the changed third line\n") });
    this.client = repo.client();
  }

  /** Attaches a surface, and returns the way to quit it. */
  async opensReview(): Promise<() => Promise<unknown>> {
    const surface = this.repo.client({ role: "user", surface: "terminal" });
    await surface.connect();
    return () => {
      surface.close();
      return until(async () => (await this.client.request("view/surfaces", {})).length === 0);
    };
  }

  comments(body: string) {
    return this.client.request("thread/add", { place: { path: "a.txt", line: 3 }, body });
  }

  async seesDelivered(thread, agent: string): Promise<void> {
    await until(async () => (await this.deliveredTo(thread)).includes(agent));
  }

  async deliveredTo(thread): Promise<string[]> {
    return (await this.client.request("thread/list", {})).find(({ id }) => id === thread.id).deliveredTo;
  }

  /** Whether the session that began with this prompt is idle now. */
  async seesIdle(title: string, canWake = true): Promise<boolean> {
    const { sessions } = await this.client.request("session/list", {});
    return sessions.some((it) => it.title === title && it.state === "idle" && it.canWake === canWake);
  }

  plans() {
    return this.client.request("plan/list", {});
  }

  pendingPlan() {
    const pending = async () => (await this.plans()).find(({ state }) => state === "pending");
    return until(pending, () => "a plan is pending", PATIENCE_MS);
  }

  async decides(outcome, rest = {}) {
    const { id, revision } = await this.pendingPlan();
    return this.client.request("plan/decide", { id, revision, outcome, ...rest });
  }

  approvesWithEditAndComment() {
    return this.decides("approved", { markdown: EDITED, comments: ["Keep the old name."] });
  }

  sees(path: string): boolean {
    return existsSync(join(this.repo.root, path));
  }

  waitsToSee(path: string) {
    const seen = () => this.sees(path);
    return until(seen, () => `${path} is written`, PATIENCE_MS);
  }
}
