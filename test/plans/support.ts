import { afterTest } from "../support/cleanup.ts";
import { numbered, Repo } from "../support/repo.ts";

export const PLAN = "# Add a cache\n\n1. Change `a.txt`.\n2. Test it.\n";

/** A repository, the person's client, and a way to make agents with sessions. */
export function review(files = { "a.txt": numbered(20) }) {
  const repo = new Repo(files);
  const person = repo.client();
  const decide = (plan, outcome, rest = {}) =>
    person.request("plan/decide", { id: plan.id, revision: plan.revision, outcome, ...rest });
  const comment = (body, place = { path: "a.txt", line: 3 }) => person.request("thread/add", { place, body });
  return { repo, person, decide, comment, agent: (session?) => agentIn(repo, session) };
}

function agentIn(repo, session = { agent: "claude", id: "s1" }) {
  const client = repo.agent(session.agent);
  const acknowledged = async (answer) => {
    if (answer?.receipt) await client.request("context/delivered", { receipt: answer.receipt });
    return answer;
  };
  return {
    client,
    session,
    submit: async (markdown = PLAN, title?) => (await client.request("plan/submit", { markdown, title, session })).plan,
    wait: (plan, timeoutMs = 40_000) => client.request("plan/wait", { id: plan.id, timeoutMs, session }),
    delivered: (plan) => client.request("plan/delivered", { id: plan.id, revision: plan.revision }),
    gate: (tool = "edit", command?) => client.request("gate/check", { session, tool, command }).then(acknowledged),
    /** What the model is told at a step, which then counts as delivered. */
    hears: async (event, rest = {}) =>
      (await acknowledged(await client.request("session/event", { session, event, ...rest }))).text,
    context: async () => (await acknowledged(await client.request("context/get", { session }))).text,
    verdict: (timeoutMs = 40_000) => client.request("verdict/wait", { session, timeoutMs }).then(acknowledged),
  };
}

/** A process that stands for an agent's. */
export function agentProcess() {
  const child = Bun.spawn(["sleep", "600"]);
  const exit = () => {
    child.kill();
    return child.exited;
  };
  afterTest(exit);
  return { pid: child.pid, exit };
}
