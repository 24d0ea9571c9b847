// A branch with two commits, and an agent's turn that moves a function and weakens a test.
import { Hooks } from "../hooks/support.ts";
import { numbered, Repo } from "../support/repo.ts";

export const HELPER = `export function totalOf(items) {
  const prices = items.map((item) => item.price);
  const positive = prices.filter((price) => price > 0);
  return positive.reduce((sum, price) => sum + price, 0);
}
`;
const TEST = 'test("adds up", () => {\n  expect(totalOf([])).toBe(0);\n});\n';

export function branchWithCommits(): Repo {
  const repo = new Repo({
    "cart.js": HELPER + numbered(20, "// cart"),
    "cart.test.js": TEST,
    "notes.txt": numbered(30),
  });
  repo.git("checkout", "-qb", "topic");
  repo.write({ "one.txt": "the first\n" }).commit("Add one\n\nBecause one was missing.");
  return repo.write({ "two.txt": "the second\n" }).commit("Add two");
}

export async function playTurns(repo: Repo): Promise<void> {
  await repo.json(["status"]);
  const agent = new Hooks(repo, "claude");
  await agent.prompt("Move the total out");
  repo.write({ "cart.js": numbered(20, "// cart"), "total.js": HELPER });
  await agent.stop();
  await agent.prompt("Make the tests pass");
  repo.write({ "cart.test.js": TEST.replace("test(", "test.skip(") });
  await agent.stop();
}

/** Two comments are sent. The agent acts on one, only resolves the other, and changes a third line unasked. */
export async function playRound(repo: Repo): Promise<void> {
  const [person, agent] = [repo.client(), repo.agent()];
  for (const line of [3, 15])
    await person.request("thread/add", { place: { path: "notes.txt", line }, body: `Mend ${line}` });
  await person.request("verdict/send", { verdict: "request-changes" });
  repo.write({ "notes.txt": numbered(30).replace("line 3\n", "mended\n").replace("line 28\n", "surprise\n") });
  for (const { id } of await agent.request("thread/list", {}))
    await agent.request("thread/resolve", { id, resolved: true });
}
