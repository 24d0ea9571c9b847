// Sessions live at random in two worktrees, through real hooks and servers, beside a model of who is held and who is owed what.
import { expect, test } from "bun:test";
import fc from "fast-check";
import { agentProcess } from "../plans/support.ts";
import { numbered, Repo } from "../support/repo.ts";

const STEPS = 70;
const MOST_LIVE = 3;

class Lives {
  readonly worktrees: Repo[];
  readonly sessions = [];
  readonly comments = [];
  readonly story = [];
  private readonly people;

  constructor() {
    const repo = new Repo({ "a.txt": numbered(20) });
    repo.git("worktree", "add", "-q", "../other");
    this.worktrees = [repo, repo.at("../other")];
    this.people = new Map(this.worktrees.map((worktree) => [worktree, worktree.client()]));
  }

  get live() {
    return this.sessions.filter((session) => session.process);
  }

  /** What the hook prints. Nobody may be told of a comment that is for another session in the worktree. */
  async hook(session, hook_event_name, fields = {}): Promise<string> {
    const { id, worktree } = session;
    const input = JSON.stringify({ session_id: id, cwd: worktree.root, hook_event_name, ...fields });
    const env = { CLAUDE_PROJECT_DIR: this.worktrees[0].root };
    const run = await worktree.run(["hook", "claude", String(session.process.pid)], { input, env });
    expect(run).toMatchObject({ code: 0, stderr: "" });
    expect(run.stdout).not.toContain("could not pass");
    for (const comment of this.comments.filter(({ body }) => run.stdout.includes(body))) {
      expect(comment.worktree).toBe(worktree);
      if (this.isWithItsAddressee(comment)) expect(comment.to.id).toBe(id);
      else if (comment.heardBy.size === 0) comment.to = session;
      comment.heardBy.add(session);
    }
    return run.stdout;
  }

  isWithItsAddressee({ to, worktree }): boolean {
    return to?.process !== undefined && to.worktree === worktree;
  }

  async hears(session, event = "PostToolBatch"): Promise<void> {
    await this.hook(session, event, { prompt: "go" });
    const owed = this.comments.filter((comment) => comment.to === session && this.isWithItsAddressee(comment));
    expect(owed.filter(({ heardBy }) => !heardBy.has(session)).map(({ body }) => body)).toEqual([]);
    session.workedAt = this.story.length;
  }

  async begin(worktree, process = agentProcess(), earlier?): Promise<void> {
    const session = Object.assign(earlier ?? { id: `session-${this.sessions.length}` }, { worktree, process });
    if (!earlier) this.sessions.push(session);
    await this.hook(session, "SessionStart", { source: earlier ? "resume" : "startup" });
    await this.hears(session, "UserPromptSubmit");
  }

  async expectGate(session): Promise<void> {
    const output = await this.hook(session, "PreToolUse", { tool_name: "Edit", tool_input: { file_path: "b.txt" } });
    const isHeld = ["pending", "rejected"].includes(session.plan?.state);
    expect(`${session.id} held: ${output.includes('"deny"')}`).toBe(`${session.id} held: ${isHeld}`);
    session.workedAt = this.story.length;
  }

  async comment(worktree, to): Promise<void> {
    const body = `remark-${this.comments.length}.`;
    await this.people.get(worktree).request("thread/add", { place: { path: "a.txt", line: 3 }, body });
    this.comments.push({ body, worktree, to, heardBy: new Set() });
  }

  async decide(session, outcome): Promise<void> {
    if (session?.plan?.state !== "pending") return;
    const { id, revision, worktree } = session.plan;
    await this.people.get(worktree).request("plan/decide", { id, revision, outcome });
    session.plan.state = outcome;
  }

  /** `session` is a live one, and `any` may have ended. */
  readonly steps = {
    start: ({ worktree }) => this.live.length < MOST_LIVE && this.begin(worktree),
    resume: ({ any, worktree }) => !any.process && this.begin(worktree, agentProcess(), any),
    clear: async ({ session }) => {
      const { process, worktree } = session;
      await this.steps.end({ session });
      await this.begin(worktree, process);
    },
    end: async ({ session }) => {
      await this.hook(session, "SessionEnd");
      session.process = undefined;
    },
    die: async ({ session }) => {
      await session.process.exit();
      session.process = undefined;
    },
    move: ({ session }) => {
      session.worktree = this.worktrees.find((worktree) => worktree !== session.worktree);
      return this.hears(session);
    },
    work: ({ session }) => this.hears(session),
    submit: async ({ session }) => {
      const { worktree, id } = session;
      const env = { CLAUDE_CODE_CHILD_SESSION: "1", CLAUDE_CODE_SESSION_ID: id };
      const input = `# Plan ${this.story.length}\n`;
      session.plan = { ...(await worktree.json(["plan", "submit", "-", "--no-wait"], { env, input })), worktree };
    },
    approve: ({ pick }) => this.decide(pick(this.waiting()), "approved"),
    reject: ({ pick }) => this.decide(pick(this.waiting()), "rejected"),
    comment: ({ worktree }) => {
      const here = this.live.filter((session) => session.worktree === worktree);
      return this.comment(worktree, here.sort((a, b) => b.workedAt - a.workedAt)[0]);
    },
    send: async ({ session }) => {
      const { worktree, id } = session;
      await this.comment(worktree, session);
      await this.people.get(worktree).request("verdict/send", { verdict: "request-changes", to: `claude:${id}` });
      for (const comment of this.comments) if (comment.worktree === worktree) comment.to = session;
    },
    stopServer: ({ worktree }) => worktree.stopServer(),
    killServer: async ({ worktree }) => (await worktree.json(["server", "status"])).running && worktree.killServer(),
  };

  private waiting() {
    return this.sessions.filter(({ plan }) => plan?.state === "pending");
  }
}

const seeds = process.env.LOOKOVER_SEEDS?.split(",").map(Number) ?? [1, 2];

test.each(seeds)(
  "each session is held by its own plan alone, and each comment reaches its own (seed %d)",
  async (seed) => {
    const lives = new Lives();
    const names = [...Object.keys(lives.steps), "submit", "submit", "start", "move"];
    const choices = fc.sample(fc.noBias(fc.tuple(fc.constantFrom(...names), fc.nat(59), fc.nat(59))), {
      seed,
      numRuns: STEPS,
    });
    try {
      for (const [name, first, second] of choices) {
        const pick = (among, number = first) => among[number % among.length];
        const worktree = pick(lives.worktrees, second);
        if (lives.live.length === 0) await lives.begin(worktree);
        const [session, any] = [pick(lives.live), pick(lives.sessions)];
        lives.story.push(`${name} ${(name === "resume" ? any : session).id} ${lives.worktrees.indexOf(worktree)}`);
        await lives.steps[name]({ session, any, worktree, pick });
        for (const each of lives.live) {
          lives.story.push("");
          await lives.expectGate(each);
        }
      }
      for (const session of lives.live) await lives.hears(session, "UserPromptSubmit");
      for (const worktree of lives.worktrees) await lives.begin(worktree);
      expect(lives.comments.filter(({ heardBy }) => heardBy.size === 0).map(({ body }) => body)).toEqual([]);
    } catch (cause) {
      throw new Error(`after:\n${lives.story.filter(Boolean).join("\n")}\n${cause.message}`, { cause });
    }
  },
);
