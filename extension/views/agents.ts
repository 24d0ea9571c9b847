import { Disposable, ThemeColor, window } from "vscode";
import { agentLabel } from "../../shared/plan/labels.ts";
import type { AgentSession, Delivery } from "../../shared/protocol/index.ts";
import { SESSION_STATE_LABELS, sessionLabel, sessionStateLabel } from "../../shared/sessions/labels.ts";
import { type Commands, inert, mention } from "../messages.ts";
import type { Reviews } from "../reviews.ts";
import { put, statusItem } from "./status-item.ts";

const DELIVERY_ICONS: Record<Delivery["state"], string> = {
  stuck: "warning",
  "next-step": "clock",
  waking: "bell",
  delivered: "check",
};

/** `Codex idle`, or `3 agents, 1 working, 1 waiting for you`. */
function whoIsThere(sessions: AgentSession[]): string | undefined {
  const [first, second] = sessions;
  if (!second) return first && `${agentLabel(first.agent)} ${SESSION_STATE_LABELS[first.state]}`;
  const busy = (["working", "waiting"] as const).flatMap((state) => {
    const { length } = sessions.filter((session) => session.state === state);
    return length > 0 ? `${length} ${SESSION_STATE_LABELS[state]}` : [];
  });
  return [`${sessions.length} agents`, ...busy].join(", ");
}

/** In the status bar: who is there, and how far what the person sent has got. */
export function showAgents(reviews: Reviews): Disposable {
  const agents = statusItem("agents", "Lookover agents", "lookover.listAgents", -4);
  const delivery = statusItem("delivery", "Lookover delivery", "lookover.listAgents", -5);

  function draw(): void {
    const sessions = reviews.all.flatMap((review) => review.sessions);
    const who = whoIsThere(sessions);
    const each = sessions.map((session) => `${inert(sessionLabel(session))} (${sessionStateLabel(session)})`);
    put(agents, who && `$(hubot) ${inert(who)}`, each.join("\n"));

    const deliveries = reviews.all.flatMap((review) => review.delivery ?? []);
    const shown = deliveries.find(({ state }) => state === "stuck") ?? deliveries[0];
    delivery.backgroundColor = shown?.state === "stuck" ? new ThemeColor("statusBarItem.warningBackground") : undefined;
    const all = deliveries.map(({ text }) => inert(text)).join("\n");
    put(delivery, shown && `$(${DELIVERY_ICONS[shown.state]}) ${inert(shown.text)}`, all);
  }
  return Disposable.from(agents, delivery, reviews.onDidChange(draw), reviews.onDidChangeList(draw));
}

export function agentCommands(reviews: Reviews): Commands {
  async function listAgents(): Promise<void> {
    const all = reviews.require();
    const items = all.flatMap(({ name, sessions }) =>
      sessions.map((session) => ({
        label: inert(sessionLabel(session)),
        description: `${sessionStateLabel(session)}${all.length > 1 ? ` · ${inert(name)}` : ""}`,
      })),
    );
    if (items.length === 0) mention("no agent session is here");
    else await window.showQuickPick(items, { title: "Agent sessions" });
  }
  return { listAgents };
}
