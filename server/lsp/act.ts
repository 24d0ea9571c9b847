import { plural } from "../../shared/text/lines.ts";
import type { OpenBuffer } from "./buffers.ts";
import { finishDraft, openDraft } from "./drafts.ts";
import type { Editor } from "./editor.ts";
import type { Intent } from "./intents.ts";
import { decide } from "./plan-page.ts";
import { commentDraft } from "./review-actions.ts";
import { openUnifiedDiff } from "./unified-page.ts";

/** Does what the person picked from the menu of `buffer`. */
export async function act(editor: Editor, buffer: OpenBuffer, intent: Intent): Promise<void> {
  editor.canUndo = false;
  switch (intent.do) {
    case "comment": {
      // The menu may be older than this server, which then has not seen the text under that name.
      editor.versionOf(buffer.text);
      const draft = await editor.ask("draft/open", { place: intent });
      return openDraft(editor, commentDraft(draft));
    }
    case "show-diff":
      return openUnifiedDiff(editor, intent.path);
    case "write":
      return openDraft(editor, { purpose: intent.purpose, title: intent.title, context: intent.context });
    case "post":
    case "discard":
      return finishDraft(editor, buffer, intent);
    case "resolve":
      await editor.ask("thread/resolve", { id: intent.id, resolved: intent.resolved });
      return editor.tell(intent.resolved ? "Resolved" : "Reopened");
    case "delete":
      await editor.ask("thread/delete", { id: intent.id });
      editor.canUndo = true;
      return editor.tell("Deleted; a code action undoes that");
    case "undo":
      return editor.tell(`Brought back ${plural((await editor.ask("thread/undo", {})).count, "comment")}`);
    case "mark-viewed":
      await editor.ask("review/markViewed", { path: intent.path, viewed: intent.viewed, stamp: intent.stamp });
      return editor.tell(intent.viewed ? "Marked viewed" : "Marked not viewed");
    case "send": {
      const { verdict, to } = intent;
      const { delivery, unseen } = await editor.ask("verdict/send", { verdict, to, shown: [...editor.shown.values()] });
      if (unseen) editor.tell(`${plural(unseen, "file")} not seen`);
      if (delivery) editor.tell(delivery.text);
      return;
    }
    case "deliver":
      return void (await editor.ask("thread/deliver", { id: intent.id, when: intent.when }));
    case "open-plan":
      return editor.openToWrite(editor.documents.planFile(await editor.ask("plan/get", { id: intent.planId })));
    case "release":
      await editor.ask("plan/release", { id: intent.planId });
      return editor.tell("The gate is released");
    case "uncomment":
      await editor.ask("plan/uncomment", { id: intent.planId, commentId: intent.commentId });
      return editor.tell("Deleted");
    case "decide":
      return decide(editor, buffer, intent);
  }
}
