import type { Command } from "../widgets/command.ts";
import type { SendDialog } from "./send.ts";

/** Every other key writes the summary. */
export const SEND_COMMANDS: readonly Command<SendDialog>[] = [
  { name: "send-confirm", keys: ["enter"], title: "Send it", label: "send", run: (dialog) => dialog.send() },
  {
    name: "send-verdict",
    keys: ["tab", "shift+tab"],
    title: "Go between approve and request changes",
    label: "change verdict",
    short: "verdict",
    run: (dialog) => dialog.switchVerdict(),
  },
  {
    name: "send-to",
    keys: ["ctrl+t"],
    givesWay: true,
    title: "Choose the next agent session, or all of them",
    label: "send to another",
    short: "to",
    when: (dialog) => dialog.hasOtherRecipient,
    run: (dialog) => dialog.nextRecipient(),
  },
  {
    name: "send-leave",
    keys: ["escape"],
    title: "Go back, and keep the summary",
    label: "back",
    run: (dialog) => dialog.close(),
  },
];
