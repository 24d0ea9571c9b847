import type { Repo } from "./repo.ts";

/** Plays whole rounds on `round.js`, each with its own session: plan, edit, comment, mark, send, answer, commit, resolve. */
export async function finishRounds(repo: Repo, from: number, to: number): Promise<void> {
  const [person, agent] = [repo.client(), repo.agent("bot")];
  const path = "round.js";
  for (let round = from; round < to; round++) {
    const session = { agent: "bot", id: `session-${round}` };
    const { plan } = await agent.request("plan/submit", { markdown: `# Round ${round}\n\nEdit \`${path}\``, session });
    await person.request("plan/decide", { id: plan.id, revision: 1, outcome: "approved" });
    repo.write({ [path]: `export const round${round} = compute(${round});\n` });
    const { id } = await person.request("thread/add", { place: { path, line: 1 }, body: `About round ${round}` });
    await person.request("review/markViewed", { path, viewed: true });
    await person.request("verdict/send", { verdict: "request-changes" });
    await agent.request("context/delivered", await agent.request("context/get", { session }));
    await agent.request("thread/reply", { id, body: "Done" });
    await agent.request("session/event", { session, event: "end" });
    repo.git("add", path);
    repo.git("commit", "-qm", `Round ${round}`, path);
    await person.request("thread/resolve", { id, resolved: true });
  }
  person.close();
  agent.close();
}
