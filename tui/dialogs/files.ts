import type { FileEntry } from "../../shared/protocol/index.ts";
import { plural } from "../../shared/text/lines.ts";
import { countsRow, statusSpan } from "../diff/rows/file-marks.ts";
import type { Needs } from "../diff/view/context.ts";
import { spaces, span } from "../draw/text.ts";
import { type Choice, Picker } from "../widgets/picker.ts";
import type { DialogHost } from "../widgets/ui.ts";

type Host = DialogHost & Needs<"review" | "viewer">;

export function findFile(host: Host): void {
  const files = host.review.snapshot?.files ?? [];
  const choiceOf = (file: FileEntry): Choice => ({
    text: file.path,
    isPath: true,
    also: file.oldPath,
    before: [statusSpan(file), spaces(1)],
    aside: [span(file.viewed ? "viewed  " : "", "success"), ...countsRow(file)],
    pick: () => host.viewer.goTo({ path: file.path }),
  });
  const typed = (query: string): Choice[] => {
    const [, path = query, line] = /^(?:\.\/)?(.+?)(?::([1-9]\d*))?$/.exec(query) ?? [];
    if (!line && files.some((file) => file.path === path)) return [];
    const pick = (): Promise<void> => host.viewer.goTo({ path, line: line ? Number(line) : undefined });
    return [{ text: query, before: [span("→ ", "muted")], aside: [span("open this path", "faint")], pick }];
  };
  host.open(
    new Picker(host, {
      title: "Find a file",
      placeholder: "Part of a name, or the whole path of an unchanged file",
      empty: "Nothing has changed. Type a file's path to open it anyway.",
      verb: "open",
      staysOnFailure: true,
      choices: files.map(choiceOf),
      typed,
    }),
  );
}

export function listSkipped(host: Host): void {
  const { skipped = [], unlisted = 0 } = host.review.snapshot ?? {};
  const choices = skipped.map(
    ({ path, reason }): Choice => ({ text: path, isPath: true, also: reason, after: [span(reason, "muted")] }),
  );
  host.open(
    new Picker(host, {
      title: "Skipped files",
      placeholder: "Type to narrow the list",
      empty: "No file was skipped.",
      note: unlisted ? `${plural(unlisted, "more untracked file")} past the limit: only counted.` : undefined,
      choices,
    }),
  );
}
