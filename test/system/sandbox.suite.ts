import { expect, test } from "bun:test";
import { LOOKOVER, Repo } from "../support/repo.ts";

test.each(["socket", "connect"])("in a sandbox that refuses %s(2), a command says that it is blocked", async (call) => {
  const repo = new Repo({ "a.txt": "a\n" });
  await repo.client().connect();
  const sandbox = ["strace", "-f", "-o", "/dev/null", "-e", `trace=${call}`, "-e", `inject=${call}:error=EPERM`];
  for (const command of [["status"], ["server", "status"]]) {
    const child = Bun.spawn([...sandbox, LOOKOVER, ...command], { cwd: repo.root, env: repo.env, stderr: "pipe" });
    expect(await child.stderr.text()).toContain("blocked");
    expect(await child.exited).toBe(1);
  }
});
