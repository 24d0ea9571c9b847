-- The list of changed files, at the left of the review's tab.
local settings = require("lookover.settings")

local M = {}

local namespace = vim.api.nvim_create_namespace("lookover.list")
local OPTIONS = {
  number = false,
  relativenumber = false,
  signcolumn = "no",
  foldcolumn = "0",
  list = false,
  fillchars = "eob: ",
  spell = false,
  wrap = true,
  linebreak = true,
  breakindent = true,
  winfixwidth = true,
  winfixbuf = true,
  statusline = " Lookover",
}

--- Opens an empty list, and returns its window.
function M.open()
  local buffer = vim.api.nvim_create_buf(false, true)
  vim.bo[buffer].bufhidden = "wipe"
  local width = math.max(24, math.min(40, math.floor(vim.o.columns / 4)))
  local window = vim.api.nvim_open_win(buffer, false, { split = "left", win = -1, width = width })
  vim.fn.win_execute(window, "diffoff")
  for name, value in pairs(OPTIONS) do
    vim.wo[window][0][name] = value
  end
  vim.keymap.set("n", "<CR>", "<Cmd>Lookover diff<CR>", { buffer = buffer, desc = "Show this file's diff" })
  vim.keymap.set("n", "q", "<Cmd>Lookover close<CR>", { buffer = buffer, desc = "Close the review" })
  vim.bo[buffer].filetype = "lookover"
  return window
end

--- A path is cut on the left, since its end says most.
local function fitted(path, width)
  local shown = vim.fn.strtrans(path)
  if vim.api.nvim_strwidth(shown) > width then
    repeat
      shown = vim.fn.strcharpart(shown, 1)
    until shown == "" or vim.api.nvim_strwidth(shown) < width
    shown = "…" .. shown
  end
  return shown .. (" "):rep(width - vim.api.nvim_strwidth(shown))
end

local function file_row(file, threads, width)
  local tail = { { threads and (" ●" .. threads) or "", "DiagnosticInfo" } }
  if file.binary then
    table.insert(tail, { " binary", "Comment" })
  else
    vim.list_extend(tail, { { " +" .. file.additions, "Added" }, { " -" .. file.deletions, "Removed" } })
  end
  for _, piece in ipairs(tail) do
    width = width - vim.api.nvim_strwidth(piece[1])
  end
  return vim.list_extend({
    { file.viewed and "✓ " or "  ", "Added" },
    { (settings.marks[file.status] or "M") .. " ", "Comment" },
    { fitted(file.path, width - 5), file.viewed and "Comment" or nil },
  }, tail)
end

local function paint(buffer, rows, current_row)
  local lines = vim.tbl_map(function(row)
    return table.concat(vim.tbl_map(function(piece) return piece[1] end, row))
  end, rows)
  vim.bo[buffer].modifiable = true
  vim.api.nvim_buf_set_lines(buffer, 0, -1, false, lines)
  vim.bo[buffer].modifiable = false
  vim.api.nvim_buf_clear_namespace(buffer, namespace, 0, -1)
  for index, row in ipairs(rows) do
    local column = 0
    for _, piece in ipairs(row) do
      local mark = { end_col = column + #piece[1], hl_group = piece[2] }
      if piece[2] then vim.api.nvim_buf_set_extmark(buffer, namespace, index - 1, column, mark) end
      column = mark.end_col
    end
  end
  if current_row then vim.api.nvim_buf_set_extmark(buffer, namespace, current_row - 1, 0, { line_hl_group = "Visual" }) end
end

--- Draws `overview` with the file `current` marked, and the cursor on `pointed`. Returns each line's path, if it has one.
function M.draw(window, overview, current, pointed)
  local snapshot, open, viewed = overview.snapshot, {}, 0
  for _, thread in ipairs(overview.threads) do
    open[thread.path] = (open[thread.path] or 0) + 1
  end
  for _, file in ipairs(snapshot.files) do
    viewed = viewed + (file.viewed and 1 or 0)
  end
  local rows, paths, current_row = {}, {}, nil
  local function say(text, colour) table.insert(rows, { { vim.fn.strtrans(text), colour } }) end
  say(" " .. snapshot.scopeLabel, "Title")
  say(#snapshot.files == 0 and " No changes" or (" %d of %d viewed"):format(viewed, #snapshot.files), "Comment")
  for _, session in ipairs(overview.sessions) do
    say((" %s (%s)"):format(session.label, session.state))
  end
  if #overview.sessions == 0 then say(" No agent is here", "Comment") end
  local delivery = overview.delivery
  if delivery then say(" " .. delivery.text, delivery.state == "stuck" and "WarningMsg" or "Comment") end
  say("")
  local width = vim.api.nvim_win_get_width(window)
  for _, file in ipairs(snapshot.files) do
    table.insert(rows, file_row(file, open[file.path], width))
    paths[#rows] = file.path
    if file.path == current then current_row = #rows end
  end
  for _, file in ipairs(snapshot.skipped) do
    say(("  skipped: %s (%s)"):format(file.path, file.reason), "Comment")
  end
  if snapshot.unlisted > 0 then say(("  %d more untracked files"):format(snapshot.unlisted), "Comment") end
  say("")
  say(" :Lookover help", "Comment")
  paint(vim.api.nvim_win_get_buf(window), rows, current_row)
  for row, path in pairs(paths) do
    if path == pointed then vim.api.nvim_win_set_cursor(window, { row, 0 }) end
  end
  return paths
end

return M
