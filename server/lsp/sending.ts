// Sending, in an editor: to which agent session, when, and how far it got.
import { placeLabel, VERDICT_LABELS } from "../../shared/labels.ts";
import { agentLabel } from "../../shared/plan/labels.ts";
import type { Delivery, Result, Thread } from "../../shared/protocol/index.ts";
import { sessionLabel, sessionStateLabel } from "../../shared/sessions/labels.ts";
import { plural } from "../../shared/text/lines.ts";
import { visibleLine } from "../../shared/text/visible.ts";
import type { Editor } from "./editor.ts";
import { type Action, excerpt } from "./page.ts";

const VERDICTS = ["request-changes", "approve"] as const;

/** An editor has no dialog, so each verdict for each session is a line of a menu. The suggested session comes first. */
export async function sendMenu(editor: Editor): Promise<Result<"editor/sendMenu">> {
  const { sessions, to: suggested, drafts } = await editor.ask("verdict/preview", {});
  const named = sessions
    .toSorted((a, b) => Number(b.id === suggested) - Number(a.id === suggested))
    .map((session) => {
      const name = session.title ? `${agentLabel(session.agent)} ${excerpt(session.title)}` : sessionLabel(session);
      return { to: session.id, words: `to ${visibleLine(name)} (${sessionStateLabel(session)})` };
    });
  const addressees: { to?: string; words: string }[] = [
    ...(named.length > 0 ? named : [{ words: "for the next agent (none is here)" }]),
    ...(named.length > 1 ? [{ to: "all", words: "to all sessions" }] : []),
  ];
  return {
    sessions: sessions.map((session) => ({ label: sessionLabel(session), state: sessionStateLabel(session) })),
    choices: addressees.flatMap(({ to, words }) =>
      VERDICTS.map((verdict) => ({ verdict, to, title: `${VERDICT_LABELS[verdict].action.toLowerCase()}, ${words}` })),
    ),
    leftBehind: drafts.map(({ text, place }) => `${excerpt(text)}${place ? ` on ${placeLabel(place)}` : ""}`),
  };
}

export async function sendActions(editor: Editor): Promise<Action[]> {
  const { choices, leftBehind } = await sendMenu(editor);
  const without = leftBehind.length > 0 ? `, without ${plural(leftBehind.length, "draft")}` : "";
  return choices.map(({ title, verdict, to }) => ({
    title: `Send the review: ${title}${without}`,
    intent: { do: "send", verdict, to },
  }));
}

/** When the words that no agent has had yet should go. */
export function timingActions(thread: Thread): Action[] {
  const latest = [thread, ...thread.replies].findLast(({ author }) => author.kind === "user");
  if (!latest || thread.delivered) return [];
  const [name, id] = [excerpt(latest.body), thread.id];
  return [
    { title: `Send ${name} now`, intent: { do: "deliver", id, when: "now" } },
    latest.held
      ? { title: `Stop holding ${name}`, intent: { do: "deliver", id, when: "next-step" } }
      : { title: `Hold ${name} until the review is sent`, intent: { do: "deliver", id, when: "on-send" } },
  ];
}

/** Tells the person each time that what they sent gets further. What arrived before this editor opened is no news. */
export async function followDelivery(editor: Editor): Promise<void> {
  let told: Delivery | undefined;
  const report = (delivery: Delivery | undefined): void => {
    const isNews = delivery?.state === "delivered" ? told !== undefined : true;
    if (!delivery || !isNews || delivery.text === told?.text) return;
    told = delivery;
    editor.tell(delivery.text);
  };
  editor.peer.sent.listen(({ name, params }) => name === "session/changed" && report(params.delivery));
  report((await editor.ask("session/list", {})).delivery);
}
