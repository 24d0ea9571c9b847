import client from "./lua/lookover/client.lua" with { type: "text" };
import commands from "./lua/lookover/commands.lua" with { type: "text" };
import diff from "./lua/lookover/diff.lua" with { type: "text" };
import documents from "./lua/lookover/documents.lua" with { type: "text" };
import list from "./lua/lookover/list.lua" with { type: "text" };
import lists from "./lua/lookover/lists.lua" with { type: "text" };
import notes from "./lua/lookover/notes.lua" with { type: "text" };
import review from "./lua/lookover/review.lua" with { type: "text" };
import send from "./lua/lookover/send.lua" with { type: "text" };
import plugin from "./plugin/lookover.lua" with { type: "text" };

/** The Neovim plugin, by each file's path in Neovim's configuration. `setup` adds lua/lookover/settings.lua. */
export const PLUGIN_FILES: Record<string, string> = {
  "plugin/lookover.lua": plugin,
  "lua/lookover/client.lua": client,
  "lua/lookover/commands.lua": commands,
  "lua/lookover/diff.lua": diff,
  "lua/lookover/documents.lua": documents,
  "lua/lookover/list.lua": list,
  "lua/lookover/lists.lua": lists,
  "lua/lookover/notes.lua": notes,
  "lua/lookover/review.lua": review,
  "lua/lookover/send.lua": send,
};
