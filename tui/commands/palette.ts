import { span } from "../draw/text.ts";
import { isAvailable } from "../widgets/keymap.ts";
import { type Choice, Picker } from "../widgets/picker.ts";
import type { App } from "./app.ts";
import { REVIEW_COMMANDS } from "./table.ts";

export function showPalette(app: App): void {
  const commands = REVIEW_COMMANDS.filter((command) => command.name !== "palette" && isAvailable(command, app));
  const nameWidth = Math.max(...commands.map(({ name }) => name.length));
  const choices = commands.map(
    (command): Choice => ({
      text: command.name,
      also: command.title,
      after: [span(" ".repeat(nameWidth - command.name.length) + command.title, "muted")],
      aside: [span(app.keymap.label(command), "accent")],
      pick: () => command.run(app),
    }),
  );
  app.open(new Picker(app, { title: "Commands", placeholder: "Type a command", verb: "run", choices }));
}
