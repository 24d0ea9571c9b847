import { placeLabel } from "../../shared/labels.ts";
import type { Flag } from "../../shared/protocol/index.ts";
import { plural } from "../../shared/text/lines.ts";
import type { Needs } from "../diff/view/context.ts";
import { type Row, span, wrapAnywhere } from "../draw/text.ts";
import { type Choice, Picker } from "../widgets/picker.ts";
import type { DialogHost } from "../widgets/ui.ts";

type Host = DialogHost & Needs<"client" | "review" | "viewer">;

function preview({ text, was, side }: Flag, width: number): Row[] {
  const line = (sign: "-" | "+", code: string): Row[] =>
    wrapAnywhere([span(`${sign} `, sign === "-" ? "danger" : "success"), span(code)], width);
  return [...(was === undefined ? [] : line("-", was)), ...line(side === "old" ? "-" : "+", text)];
}

export async function listFlags(host: Host): Promise<void> {
  const { scope, pathspec } = host.review;
  const { flags, unread } = await host.client.request("flag/list", { scope, pathspec, live: true });
  const choices = [...Map.groupBy(flags, ({ label }) => label)].flatMap(([label, alike]) => {
    const heading = [span(`${label} (${alike.length})`, { fg: "warning", bold: true })];
    return alike.map(
      (flag): Choice => ({
        text: placeLabel(flag),
        isPath: true,
        also: `${label} ${flag.text}`,
        after: [span(flag.text, "muted")],
        heading,
        preview: (width) => preview(flag, width),
        pick: () => host.viewer.goTo(flag),
      }),
    );
  });
  host.open(
    new Picker(host, {
      title: `Look here first${unread.length ? ` · ${plural(unread.length, "file")} too large to examine` : ""}`,
      placeholder: "Type to narrow the list",
      empty: "No flags: nothing here looks as if it weakened a test, a linter or CI, or added a dependency.",
      verb: "go to it",
      choices,
    }),
  );
}
