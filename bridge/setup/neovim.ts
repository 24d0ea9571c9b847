import { join } from "node:path";
import { EDITOR_COMMAND } from "../../shared/editor-capabilities.ts";
import { Failure } from "../../shared/errors.ts";
import { launcherPath } from "../../shared/install.ts";
import { configHome } from "../hooks/homes.ts";
import { ownEnvironment } from "./environment.ts";
import { applyEdits, inspectEdits } from "./files/apply.ts";
import type { FileEdit } from "./files/edit.ts";
import { OWN_MARK, ownFile } from "./files/own.ts";
import type { SetupTarget } from "./target.ts";

function luaString(text: string): string {
  const escaped = text.replace(/[\\"\n\r]/g, (found) => `\\${String(found.charCodeAt(0)).padStart(3, "0")}`);
  return `"${escaped}"`;
}

function configuration(): string {
  const home = ownEnvironment()?.LOOKOVER_HOME;
  const env = home ? `\n    cmd_env = { LOOKOVER_HOME = ${luaString(home)} },` : "";
  return `-- ${OWN_MARK}, which will overwrite it. Take this line out to make the file yours.
if vim.fn.has("nvim-0.11") == 0 then return end

-- An earlier plan makes room for the next, unless the person is in it or has edited it.
local plan_buffer
local function make_room(buffer)
  local idle = plan_buffer and vim.api.nvim_buf_is_valid(plan_buffer) and not vim.bo[plan_buffer].modified
  if idle and plan_buffer ~= vim.api.nvim_get_current_buf() then vim.api.nvim_buf_delete(plan_buffer, {}) end
  plan_buffer = buffer
end

-- Drafts and plans open in splits, so that :wq returns to the code. Nothing takes the cursor from someone typing.
local function show_document(_, params)
  local file = vim.uri_to_fname(params.uri)
  local kind = not params.selection and file:match("/editor/(%l+)/[^/]+/[^/]+$")
  if not kind then
    if vim.fn.mode() == "n" and not (vim.bo.modified and vim.bo.bufhidden == "wipe") then
      vim.lsp.util.show_document({ uri = params.uri, range = params.selection }, "utf-16", { reuse_win = true })
    end
    return { success = true }
  end
  local buffer = vim.fn.bufadd(file)
  vim.bo[buffer].modeline = false
  vim.bo[buffer].swapfile = false
  vim.bo[buffer].bufhidden = "wipe"
  local window = vim.fn.bufwinid(buffer)
  if window == -1 then
    if kind == "plans" then make_room(buffer) end
    vim.fn.bufload(buffer)
    local place = kind == "plans" and { split = "right", win = -1 } or { split = "below", win = -1, height = 12 }
    window = vim.api.nvim_open_win(buffer, false, place)
  end
  if params.takeFocus then vim.api.nvim_set_current_win(window) end
  return { success = true }
end

-- Waiting for the answer keeps the next keys out of the code: by then the draft has the cursor.
local function act(command, context)
  if vim.fn.mode():match("^[vV\\22]") then vim.cmd("normal! \\27") end
  vim.cmd.redraw()
  vim.lsp.get_client_by_id(context.client_id):request_sync("workspace/executeCommand", command, 30000, context.bufnr)
end

-- Neovim cuts a virtual line at the edge of the window.
local function wrapped(diagnostic)
  local width = math.max(30, math.min(100, vim.fn.winwidth(vim.fn.bufwinid(diagnostic.bufnr)) - 16))
  local lines = vim.split(diagnostic.message, "\\n")
  for index, line in ipairs(lines) do
    local pieces = vim.fn.split(line, ([[\\v(.{1,%d}( |$)|.{%d})\\zs]]):format(width, width))
    lines[index] = table.concat(pieces, "\\n  ")
  end
  return table.concat(lines, "\\n")
end

local function start(options)
  vim.lsp.start({
    name = "lookover",
    cmd = { ${luaString(launcherPath())}, "lsp" },${env}
    handlers = { ["window/showDocument"] = show_document },
    commands = { ["${EDITOR_COMMAND}"] = act },
    on_init = function(client)
      local namespace = vim.lsp.diagnostic.get_namespace(client.id)
      vim.diagnostic.config({ virtual_lines = { format = wrapped }, virtual_text = false }, namespace)
    end,
  }, options)
end

-- One client serves every repository and every kind of file, beside your other language servers.
local group = vim.api.nvim_create_augroup("lookover", {})
vim.api.nvim_create_autocmd({ "BufReadPost", "BufNewFile", "BufFilePost" }, {
  group = group,
  callback = function(event)
    if vim.bo[event.buf].buftype ~= "" or event.match:find("/%.git/") then return end
    local running = #vim.lsp.get_clients({ name = "lookover" }) > 0
    if running or vim.fs.root(event.buf, ".git") then start({ bufnr = event.buf }) end
  end,
})
vim.api.nvim_create_autocmd("UIEnter", {
  group = group,
  callback = function()
    if vim.fn.argc() == 0 and vim.fs.root(vim.fn.getcwd(), ".git") then start({ attach = false }) end
  end,
})
`;
}

/** Neovim runs every file in this folder, so the person's own init file is left as it is. */
function edits(): FileEdit[] {
  return [ownFile(join(configHome(), process.env.NVIM_APPNAME || "nvim", "plugin", "lookover.lua"), configuration())];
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
      "Restart Neovim (0.11 or later). Comments show under their lines, and `gra` lists what you can do.",
    ];
  },
  async inspect() {
    const { installed, faults } = inspectEdits(edits(), "lookover setup neovim");
    return { present: Bun.which("nvim") !== null, installed, findings: faults };
  },
};
