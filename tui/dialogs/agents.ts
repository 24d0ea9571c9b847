import { sessionLabel } from "../../shared/sessions/labels.ts";
import type { Needs } from "../diff/view/context.ts";
import { Picker } from "../widgets/picker.ts";
import type { DialogHost } from "../widgets/ui.ts";
import { sessionStateSpan } from "./session-marks.ts";

export async function listAgents(host: DialogHost & Needs<"client">): Promise<void> {
  const { sessions, delivery } = await host.client.request("session/list", {});
  host.open(
    new Picker(host, {
      title: "Agent sessions",
      placeholder: "Type to narrow the list",
      empty: "No agent session is in this worktree. One shows up once `lookover setup` has connected its agent.",
      note: delivery?.text,
      choices: sessions.map((each) => ({ text: sessionLabel(each), also: each.id, aside: [sessionStateSpan(each)] })),
    }),
  );
}
