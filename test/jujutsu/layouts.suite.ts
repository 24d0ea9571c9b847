import { describe, expect, test } from "bun:test";
import { changes, list, surface } from "../diff/support.ts";
import { numbered } from "../support/repo.ts";
import { JjWorkspace, LAYOUTS } from "./workspace.ts";

const BASE = numbered(20);
const EDITED = BASE.replace("line 10\n", "const ten = compute();\n");
const session = { agent: "claude", id: "one" };

describe.each([...LAYOUTS])("%s", (layout) => {
  test("plan, watch, comment, follow, send and look again, with no snapshot and nothing written", async () => {
    const repo = new JjWorkspace(layout, { "a.ts": BASE, ".gitignore": "*.log\n" });
    const before = repo.stored();
    const [person, agent] = [repo.client(), repo.agent("claude")];
    const { shows, snapshot } = await surface(person);
    await shows([]);
    expect(snapshot()).toMatchObject({ root: repo.root, branch: "main", skipped: [] });

    const { plan } = await agent.request("plan/submit", { markdown: "# Ten\n\n1. Change `a.ts`.\n", session });
    await person.request("plan/decide", { id: plan.id, revision: plan.revision, outcome: "approved" });
    await agent.request("plan/wait", { id: plan.id, timeoutMs: 40_000, session });
    repo.write({ "a.ts": EDITED, "new/b.ts": "b\n", "x.log": "ignored\n" });
    await shows(["modified a.ts +1 -1", "untracked new/b.ts +1 -0"]);
    await person.request("thread/add", { place: { path: "a.ts", line: 10 }, body: "why ten?" });
    await person.request("verdict/send", { verdict: "request-changes", summary: "" });
    repo.write({ "a.ts": `// top\n${EDITED}` });
    expect(await person.request("thread/list", {})).toMatchObject([{ line: 11, stale: false }]);
    expect(await changes(person, "a.ts", { kind: "since-look" })).toEqual(["+1 // top"]);
    expect((await agent.request("context/get", { session })).text).toMatch(/a\.ts:11[\s\S]*why ten\?/);
    expect(repo.stored()).toEqual(before);

    repo.jj("status");
    await shows(["modified a.ts +2 -1", "added new/b.ts +1 -0"]);
    repo.commit();
    await shows([]);
    await repo.stopServer();
    const later = repo.client();
    for (const kind of ["since-plan", "branch"] as const)
      expect(await list(later, { kind })).toEqual(["modified a.ts +2 -1", "added new/b.ts +1 -0"]);
    expect(await list(later, { kind: "since-look" })).toEqual(["modified a.ts +1 -0"]);
  });

  test("there is no staging, and a first change is compared with nothing", async () => {
    const repo = new JjWorkspace(layout).write({ a: "a\n" });
    const snapshot = await repo.client().request("review/snapshot", {});
    expect([snapshot.files.map(({ path }) => path), snapshot.head]).toEqual([["a"], undefined]);
    expect(snapshot.scopes).not.toContain("staged");
    expect((await repo.run(["status", "--staged"])).stderr).toContain('a Jujutsu workspace has no "staged" scope');
  });
});
