import {
  type ClipboardService,
  type CliRenderer,
  createClipboard,
  createHostClipboard,
  createRendererClipboardAdapter,
} from "@opentui/core";
import { Failure } from "../../shared/errors.ts";

/** On Linux the text is served by this process, so the service stays until the program ends. */
let clipboard: ClipboardService | undefined;

/**
 * Gives the text to the system's clipboard and to the terminal, which may be on another machine. Returns whether one
 * surely has it: a terminal may drop it without a word.
 */
export async function copyText(renderer: CliRenderer, text: string): Promise<boolean> {
  clipboard ??= createClipboard({ host: createHostClipboard(), terminal: createRendererClipboardAdapter(renderer) });
  const { host, terminal } = await clipboard.writeText(text, { destination: "all-available" });
  if (host.status !== "written" && terminal.status !== "attempted")
    throw new Failure("unavailable", "no clipboard took the text; `lookover export` prints the comments");
  return host.status === "written" || terminal.capability === "supported";
}
