import { join } from "node:path";
import { EDITOR_COMMAND } from "../../shared/editor-capabilities.ts";
import { Failure } from "../../shared/errors.ts";
import { launcherPath } from "../../shared/install.ts";
import { SCOPE_MEANINGS, STATUS_MARKS } from "../../shared/labels.ts";
import { PROTOCOL_VERSION } from "../../shared/wire.ts";
import { configHome } from "../hooks/homes.ts";
import { PLUGIN_FILES } from "../neovim/files.ts";
import { ownEnvironment } from "./environment.ts";
import { applyEdits, inspectEdits } from "./files/apply.ts";
import type { FileEdit } from "./files/edit.ts";
import { OWN_MARK, ownFile } from "./files/own.ts";
import type { SetupTarget } from "./target.ts";

function luaString(text: string): string {
  const escaped = text.replace(/[\\"\n\r]/g, (found) => `\\${String(found.charCodeAt(0)).padStart(3, "0")}`);
  return `"${escaped}"`;
}

function luaValue(value: string | number | object): string {
  if (typeof value !== "object") return typeof value === "string" ? luaString(value) : String(value);
  const keyOf = (key: string): string => (Array.isArray(value) ? "" : `[${luaString(key)}] = `);
  return `{ ${Object.entries(value)
    .map(([key, item]) => keyOf(key) + luaValue(item))
    .join(", ")} }`;
}

/** What the plugin must know of this installation, and the words that it shares with the other surfaces. */
function settings(): string {
  const values = {
    command: [launcherPath(), "lsp"],
    env: ownEnvironment(),
    protocol: PROTOCOL_VERSION,
    action: EDITOR_COMMAND,
    marks: STATUS_MARKS,
    scopes: SCOPE_MEANINGS,
  };
  const fields = Object.entries(values).map(([key, value]) => (value ? `  ${key} = ${luaValue(value)},\n` : ""));
  return `return {\n${fields.join("")}}\n`;
}

/** Neovim loads these by itself, so the person's own init file is left as it is. */
function edits(): FileEdit[] {
  const config = join(configHome(), process.env.NVIM_APPNAME || "nvim");
  const heading = `-- ${OWN_MARK}, which will overwrite it. Take this line out to make the file yours.\n`;
  const files = { ...PLUGIN_FILES, "lua/lookover/settings.lua": settings() };
  return Object.entries(files).map(([path, text]) => ownFile(join(config, path), heading + text));
}

export const neovim: SetupTarget = {
  name: "neovim",
  title: "Neovim",
  async apply(options) {
    if (options.projectRoot) {
      throw new Failure("invalid", "Neovim is set up once for all repositories; leave out --project");
    }
    const lines = applyEdits(edits(), options);
    if (options.remove || options.dryRun) return lines;
    return [
      ...lines,
      "Restart Neovim (0.11 or later). `:Lookover` opens the review, and `gra` on a line lists what you can do.",
    ];
  },
  async inspect() {
    const { installed, faults } = inspectEdits(edits(), "lookover setup neovim");
    return { present: Bun.which("nvim") !== null, installed, findings: faults };
  },
};
