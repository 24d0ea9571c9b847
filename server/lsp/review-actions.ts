// The code actions that a file and the documents of its diff have in common.
import { linesLabel, placeLabel } from "../../shared/labels.ts";
import type { Draft, PlaceInput } from "../../shared/protocol/index.ts";
import type { DraftRecord } from "./documents.ts";
import type { Editor } from "./editor.ts";
import { type Action, contextOf, excerpt } from "./page.ts";
import { sendActions } from "./sending.ts";

export function commentAction(place: PlaceInput): Action {
  return { title: `Comment on ${linesLabel(place) || "the whole file"}`, intent: { do: "comment", ...place } };
}

export function commentDraft({ id, place }: Draft): Pick<DraftRecord, "purpose" | "title" | "context"> {
  return {
    purpose: { kind: "comment", draftId: id },
    title: place ? `Comment on ${placeLabel(place)}` : "Comment",
    context: contextOf(place?.quote ?? []),
  };
}

export async function unfinishedComments(editor: Editor, path: string): Promise<Action[]> {
  const drafts = (await editor.ask("draft/list", {})).filter(({ place }) => place?.path === path);
  return drafts.map((draft) => ({
    title: `Finish your draft ${excerpt(draft.text)}`,
    intent: { do: "write", ...commentDraft(draft) },
  }));
}

export async function reviewActions(editor: Editor): Promise<Action[]> {
  const undo: Action[] = editor.canUndo ? [{ title: "Undo the deletion", intent: { do: "undo" } }] : [];
  return [...undo, ...(await sendActions(editor))];
}
