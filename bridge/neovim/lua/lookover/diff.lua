-- One file's diff in two windows, in Neovim's own diff mode.
local client = require("lookover.client")
local notes = require("lookover.notes")

local M = {}

local function lines_of(root, version)
  local text = version and client.request(root, "text/get", { version = version }).text or ""
  local lines = vim.split((text:gsub("^\239\187\191", "")), "\r?\n")
  if lines[#lines] == "" then table.remove(lines) end
  return lines
end

--- Asks for all that `show` needs, and changes nothing on screen.
function M.load(root, scope, path)
  local diff = client.request(root, "buffer/diffSides", { scope = scope, path = path })
  diff.old_lines = lines_of(root, diff.oldVersion)
  diff.new_lines = not diff.onDisk and lines_of(root, diff.newVersion) or nil
  return diff
end

local function read_only_buffer(file, lines, path)
  local buffer = vim.fn.bufadd(file)
  if vim.api.nvim_buf_is_loaded(buffer) then return buffer end
  for name, value in pairs({ buftype = "nofile", bufhidden = "wipe", swapfile = false, modeline = false }) do
    vim.bo[buffer][name] = value
  end
  vim.fn.bufload(buffer)
  vim.api.nvim_buf_set_lines(buffer, 0, -1, false, lines)
  vim.bo[buffer].modifiable = false
  vim.bo[buffer].filetype = vim.filetype.match({ filename = path, buf = buffer }) or ""
  client.start(buffer)
  return buffer
end

--- Reads the file again if it changed on disk, unless the person has edits in it. Returns whether it did.
function M.reload(buffer)
  if vim.bo[buffer].modified or vim.bo[buffer].buftype ~= "" then return false end
  local before = vim.b[buffer].changedtick
  vim.bo[buffer].autoread = true
  vim.cmd("silent checktime " .. buffer)
  vim.api.nvim_buf_call(buffer, function() vim.cmd("set autoread<") end)
  return vim.b[buffer].changedtick ~= before
end

local function file_buffer(file)
  local buffer = vim.fn.bufadd(vim.fn.fnamemodify(file, ":."))
  if vim.api.nvim_buf_is_loaded(buffer) then M.reload(buffer) else vim.fn.bufload(buffer) end
  return buffer
end

local function fill(window, buffer)
  if vim.api.nvim_win_get_buf(window) ~= buffer then
    vim.fn.win_execute(window, "diffoff")
    vim.api.nvim_win_set_buf(window, buffer)
  end
  if not vim.wo[window].diff then vim.fn.win_execute(window, "diffthis") end
end

--- Neovim's diff shows lines alone. Anything else that changed is said in words.
local function remark(diff, new)
  if diff.binary then return diff.note or "binary file" end
  if diff.note or diff.additions + diff.deletions == 0 then return diff.note end
  local same = not vim.bo[new].modified and vim.deep_equal(diff.old_lines, vim.api.nvim_buf_get_lines(new, 0, -1, false))
  return same and "only line endings or the BOM" or nil
end

local function title(...)
  local words = vim.iter({ ... }):filter(function(word) return word ~= "" end):join(" · ")
  return " %<" .. vim.fn.strtrans(words):gsub("%%", "%%%%")
end

--- Neovim paints a line that only one side has as added, on either side.
local function colour_as_removed(window)
  local tint = vim.o.background == "dark" and { bg = "#55222a", ctermbg = 52 } or { bg = "#f8c9c9", ctermbg = 224 }
  vim.api.nvim_set_hl(0, "LookoverRemovedTint", tint)
  vim.api.nvim_set_hl(0, "LookoverRemoved", { link = "LookoverRemovedTint", default = true })
  vim.wo[window][0].winhighlight = "DiffAdd:LookoverRemoved,DiffDelete:NonText"
end

--- Returns the two buffers.
function M.show(windows, diff)
  local old = read_only_buffer(diff.oldFile, diff.old_lines, diff.path)
  local new = diff.onDisk and file_buffer(diff.newFile) or read_only_buffer(diff.newFile, diff.new_lines, diff.path)
  fill(windows.old, old)
  fill(windows.new, new)
  colour_as_removed(windows.old)
  local is_added = diff.status == "added" or diff.status == "untracked"
  vim.wo[windows.old][0].statusline = title(diff.oldPath or diff.path, is_added and "did not exist" or "old", remark(diff, new) or "")
  if not diff.onDisk then
    vim.wo[windows.new][0].statusline = title(diff.path, diff.status == "deleted" and "deleted" or "new")
  end
  notes.pair(old, new)
  return { old = old, new = new }
end

return M
