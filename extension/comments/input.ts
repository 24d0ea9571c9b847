import { window } from "vscode";
import { placeLabel } from "../../shared/labels.ts";
import type { PlaceInput } from "../../shared/protocol/index.ts";
import { visibleLine } from "../../shared/text/visible.ts";
import { report } from "../messages.ts";
import type { Review } from "../review.ts";
import { DraftSaver } from "./draft-saver.ts";

/** Takes a comment on what has no gutter. It is a draft as it is typed, and the same place brings that draft back. */
export async function askForComment(review: Review, place: PlaceInput): Promise<void> {
  const label = placeLabel(place);
  const drafts = await review.request("draft/list", {});
  // An input box would drop a text's line breaks.
  const earlier = drafts.find((one) => one.place && placeLabel(one.place) === label && !one.text.includes("\n"));
  const { id, text } = earlier ?? (await review.request("draft/open", { place }));
  const saver = new DraftSaver();
  for (let value = text; ; ) {
    const body = await window.showInputBox({
      title: `Comment on ${visibleLine(label)}`,
      prompt: "Leaving keeps it as a draft",
      value,
      valueSelection: [value.length, value.length],
      ignoreFocusOut: true,
      validateInput: (typed) => void saver.save(review, id, typed),
    });
    await saver.flush();
    if (!body?.trim()) return;
    try {
      await review.request("thread/add", { draft: id, body });
      return;
    } catch (error) {
      report(error);
      value = body;
    }
  }
}
