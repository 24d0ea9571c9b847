import { expect, test } from "bun:test";
import fc from "fast-check";
import { isPlanWait } from "./gate.ts";

test.each([
  "lookover plan wait p1",
  "  lookover plan wait p1 --json\n",
  "/opt/bin/lookover -C /src/app plan wait p1",
  "'/Users/José M/bin/lookover' plan wait \"p1\"",
])("%j only waits", (command) => expect(isPlanWait(command)).toBe(true));

test.each([
  ...[
    "; ls",
    " && ls",
    " | tee a",
    " > a",
    " & ls",
    "\nls",
    "\rls",
    " $(ls)",
    " `ls`",
    ' "$(ls)"',
    " <(ls)",
    " *",
    " \\",
  ].map((rest) => `lookover plan wait p1${rest}`),
  "lookover plan approve p1",
  "lookover plan waiting",
  "ls lookover plan wait",
  "./lookover plan wait p1",
  "PATH=/tmp/lookover plan wait p1",
  "A=1 lookover plan wait p1",
  "",
])("%j does something else", (command) => expect(isPlanWait(command)).toBe(false));

test("a real shell makes one call, to plan wait, of every command that is let through", () => {
  const piece = fc.constantFrom(..." '\";&|$`\\\n#()<>*~{}=!", " p1", " p1", " 'a b'", ' "c"', " --json", " -C");
  const tails = fc.sample(fc.array(piece, { maxLength: 4 }), { seed: 3, numRuns: 5000 });
  const commands = [...new Set(tails.map((tail) => `lookover plan wait${tail.join("")}`))].filter(isPlanWait);
  expect(commands.length).toBeGreaterThan(50);
  const script = `lookover() { echo "$1 $2"; }\n${commands.join("\n")}\n`;
  const { stdout, stderr } = Bun.spawnSync(["/bin/sh", "-c", script], { env: { PATH: "/nonexistent" } });
  expect(`${stdout}${stderr}`).toBe("plan wait\n".repeat(commands.length));
});
