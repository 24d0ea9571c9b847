import { expect, test } from "bun:test";
import { examineHunks } from "../../server/reading/examined-file.ts";
import { HelperProcess } from "../../server/reading/helper-process.ts";
import { RELEASE } from "../../shared/wire.ts";
import { LOOKOVER, numbered, Repo } from "../support/repo.ts";

const HELPER = [LOOKOVER, "server", "examine", RELEASE];
const FILES = [
  { path: "é.test.ts", stamp: "1", hunks: '@@ -1 +1,2 @@\n-test("a", f);\n+test.skip("a", f);\n+\t// 日本\r\n' },
  { path: "empty.ts", stamp: "2", hunks: "" },
];

test("the helper finds what the server itself would", async () => {
  using helper = new HelperProcess(HELPER);
  const own = FILES.map(examineHunks);
  expect(own[0].candidates).toHaveLength(1);
  expect(await helper.examine(FILES)).toEqual(own);
  expect(await helper.examine(FILES.slice(1))).toEqual(own.slice(1));
});

test.each([
  ["is gone", ["/no/such/lookover"]],
  ["is of another release", HELPER.with(-1, "0.0.0-other")],
  ["is killed", ["sh", "-c", "kill -9 $$"]],
])("a helper that %s leaves the work to the server", async (_, command) => {
  using helper = new HelperProcess(command);
  expect([await helper.examine(FILES), await helper.examine(FILES)]).toEqual([undefined, undefined]);
});

test("a helper ends when its server is gone", async () => {
  const helper = Bun.spawn(HELPER, { ipc: (_, child) => child.disconnect() });
  helper.send(FILES);
  expect(await helper.exited).toBe(0);
});

test("flags and moves are found across the batches of a large change, and follow a save", async () => {
  const body = "const total = sum(items);\nlog(total, items);\nreturn total * rate;\n";
  const repo = new Repo({ "a.ts": body, "z.test.ts": 'test("a", f);\n' });
  repo.write({ "a.ts": "", "m.txt": numbered(9000), "y.ts": body, "z.test.ts": 'test.skip("a", f);\n' });
  const client = repo.client();
  expect((await client.request("flag/list", {})).flags).toMatchObject([{ path: "z.test.ts", kind: "test-skipped" }]);
  expect(await client.request("move/list", {})).toMatchObject([{ from: { path: "a.ts" }, to: { line: 1 } }]);
  repo.write({ "y.ts": `first();\n${body}` });
  expect(await client.request("move/list", {})).toMatchObject([{ from: { path: "a.ts" }, to: { line: 2 } }]);
});
