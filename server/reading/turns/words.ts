import { titleFrom } from "../../../shared/sessions/records.ts";
import type { Doubt, TurnRow } from "./rows.ts";

const CAVEATS: Record<Doubt, string> = {
  shared: "another session worked at the same time",
  "late-start": "its first edits may be missing",
  "unseen-stop": "its stop was not seen, so it may hold later edits",
};

export const caveatOf = ({ doubt }: TurnRow): string | undefined => (doubt ? CAVEATS[doubt] : undefined);

export const titleOf = ({ prompt }: TurnRow): string => titleFrom(prompt) || "(no prompt)";

export function turnLabel(turn: TurnRow): string {
  const notes = [turn.endedAt === null && "running", caveatOf(turn)].filter(Boolean).join("; ");
  return `Turn ${turn.number}${notes && ` (${notes})`}: ${titleOf(turn)}`;
}
