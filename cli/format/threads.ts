import { placeLabel, threadNotes } from "../../shared/labels.ts";
import type { Message, Thread } from "../../shared/protocol/index.ts";
import { visibleLine } from "../../shared/text/visible.ts";
import { indented } from "../output.ts";

const MOST_QUOTED = 8;

function quoted(lines: string[], prefix: string): string[] {
  const shown = lines.slice(0, MOST_QUOTED).map((line) => `  ${prefix} ${line}`);
  return lines.length > MOST_QUOTED ? [...shown, `  ${prefix} … ${lines.length - MOST_QUOTED} more`] : shown;
}

/** A colleague can choose any login, such as "you". */
const nameOf = ({ author }: Message): string =>
  author.kind === "colleague" ? `colleague ${author.name}` : author.name;

const messageLines = (message: Message, label: string): string[] => [
  visibleLine(`  ${label}:`),
  ...indented(message.body, "    "),
];

export function threadLines(thread: Thread): string[] {
  const states = threadNotes(thread);
  return [
    visibleLine(`${thread.id}  ${placeLabel(thread)}${states.length ? `  [${states.join(", ")}]` : ""}`),
    ...(thread.now ? [...quoted(thread.quote, "was │"), ...quoted(thread.now, "now │")] : quoted(thread.quote, "│")),
    ...messageLines(thread, nameOf(thread)),
    ...thread.replies.flatMap((reply) => messageLines(reply, `${nameOf(reply)} (${reply.id})`)),
  ];
}
