import { window } from "vscode";
import { DraftSaver } from "../comments/draft-saver.ts";
import type { Review } from "../review.ts";

/** The summary is a draft on the server as it is typed, so leaving the box loses nothing. */
export async function askSummary(
  review: Review,
  id: string,
  words: { title: string; prompt: string },
): Promise<string | undefined> {
  const saver = new DraftSaver();
  const summary = await window.showInputBox({
    ...words,
    value: (await review.request("draft/list", {})).find((draft) => draft.id === id)?.text,
    ignoreFocusOut: true,
    validateInput: (text) => void saver.save(review, id, text),
  });
  if (summary !== undefined) saver.save(review, id, summary);
  await saver.flush();
  return summary;
}
