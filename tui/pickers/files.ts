import type { FileEntry } from "../../shared/protocol/index.ts";
import { plural } from "../../shared/text/lines.ts";
import type { App } from "../app.ts";
import { spaces, span } from "../draw/text.ts";
import { countsRow, statusSpan } from "../screen/file-marks.ts";
import { type Choice, Picker } from "./picker.ts";

export function findFile(app: App): void {
  const files = app.review.snapshot?.files ?? [];
  const choiceOf = (file: FileEntry): Choice => ({
    text: file.path,
    isPath: true,
    also: file.oldPath,
    before: [statusSpan(file), spaces(1)],
    aside: [span(file.viewed ? "viewed  " : "", "success"), ...countsRow(file)],
    pick: () => app.goTo({ path: file.path }),
  });
  const typed = (query: string): Choice[] => {
    const [, path = query, line] = /^(?:\.\/)?(.+?)(?::([1-9]\d*))?$/.exec(query) ?? [];
    if (!line && files.some((file) => file.path === path)) return [];
    const pick = (): Promise<void> => app.goTo({ path, line: line ? Number(line) : undefined });
    return [{ text: query, before: [span("→ ", "muted")], aside: [span("open this path", "faint")], pick }];
  };
  app.open(
    new Picker(app, {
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

export function listSkipped(app: App): void {
  const { skipped = [], unlisted = 0 } = app.review.snapshot ?? {};
  const choices = skipped.map(
    ({ path, reason }): Choice => ({ text: path, isPath: true, also: reason, after: [span(reason, "muted")] }),
  );
  app.open(
    new Picker(app, {
      title: "Skipped files",
      placeholder: "Type to narrow the list",
      empty: "No file was skipped.",
      note: unlisted ? `${plural(unlisted, "more untracked file")} past the limit: only counted.` : undefined,
      choices,
    }),
  );
}
