import type { Client } from "../../shared/client/client.ts";
import type { Drafts } from "../model/drafts.ts";
import type { DialogHost, Ui } from "../widgets/ui.ts";
import type { PlanQueue } from "./queue.ts";

/** What plans need of the program around them. They know nothing of the diff. */
export interface PlanHost
  extends DialogHost,
    Pick<Ui, "config" | "overlays" | "typing" | "isEditing" | "enqueue" | "onInputIdle" | "redraw" | "editText">,
    Pick<Ui, "flash" | "retract" | "report" | "badge"> {
  readonly client: Client;
  readonly drafts: Drafts;
  readonly plans: PlanQueue;
}
