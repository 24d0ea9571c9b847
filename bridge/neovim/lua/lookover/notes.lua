-- Draws threads under their lines. They come as diagnostics, but never enter vim.diagnostic: its counts, lists and
-- jumps stay the compiler's.
local M = {}

local namespace = vim.api.nvim_create_namespace("lookover")
local MOST_COLUMNS = 100

for group, link in pairs({ Bar = "DiagnosticInfo", Note = "NormalFloat", Error = "DiagnosticError" }) do
  vim.api.nvim_set_hl(0, "Lookover" .. group, { link = link, default = true })
end

--- The server's latest diagnostics, by buffer.
local published = {}
--- The two buffers of the diff on screen, each under the other's number.
local opposite = {}

local function width_of(buffer)
  local width = MOST_COLUMNS
  for _, window in ipairs(vim.fn.win_findbuf(buffer)) do
    local info = vim.fn.getwininfo(window)[1]
    width = math.min(width, info.width - info.textoff - 3)
  end
  return math.max(width, 12)
end

--- Neovim cuts a virtual line at the edge of the window. Breaks after a space where there is one.
local function wrapped(line, width)
  local rows, row = {}, ""
  for _, character in ipairs(vim.fn.split((line:gsub("\t", "    ")), [[\zs]])) do
    if character ~= " " and vim.api.nvim_strwidth(row .. character) > width then
      local head, tail = row:match("^(.*%S) +(%S*)$")
      table.insert(rows, head or row)
      row = "  " .. (tail or "")
    end
    row = row .. character
  end
  table.insert(rows, row)
  return rows
end

--- The server indents what people wrote, so a line's first character says what it is.
local COLOURS = { ["+"] = "Added", ["-"] = "Removed", ["("] = "Comment" }

local function card(diagnostic, width)
  local bar = diagnostic.severity == vim.lsp.protocol.DiagnosticSeverity.Error and "LookoverError" or "LookoverBar"
  local rows = {}
  for line in vim.gsplit(diagnostic.message, "\n") do
    local colours = { "LookoverNote", COLOURS[line:sub(1, 1)] }
    for _, row in ipairs(wrapped(line, width)) do
      local padding = (" "):rep(width + 1 - vim.api.nvim_strwidth(row))
      table.insert(rows, { { "▌", { "LookoverNote", bar } }, { " " .. row .. padding, colours } })
    end
  end
  return rows
end

local function text_of(buffer) return table.concat(vim.api.nvim_buf_get_lines(buffer, 0, -1, false), "\n") .. "\n" end

--- The line of the other side that is drawn level with `line`, or else the one above the gap.
local function level_line(hunks, line)
  local shift = 0
  for _, hunk in ipairs(hunks) do
    local start, count, other_start, other_count = unpack(hunk)
    -- A side with no lines in the hunk names the line before it.
    if count == 0 then start = start + 1 end
    if other_count == 0 then other_start = other_start + 1 end
    if line < start then break end
    if line < start + count then return other_start + math.min(line - start, other_count - 1) end
    shift = (other_start + other_count) - (start + count)
  end
  return line + shift
end

local function clamped(buffer, line) return math.max(1, math.min(line, vim.api.nvim_buf_line_count(buffer))) end

local function put(buffer, line, mark) vim.api.nvim_buf_set_extmark(buffer, namespace, line - 1, 0, mark) end

--- A diff folds its unchanged lines, and a thread may be on one.
local function unfold(buffer, line)
  for _, window in ipairs(vim.fn.win_findbuf(buffer)) do
    if vim.wo[window].diff then vim.fn.win_execute(window, "silent! " .. line .. "foldopen!") end
  end
end

local function draw_cards(buffer)
  if #(published[buffer] or {}) == 0 then return end
  local other, width = opposite[buffer], width_of(buffer)
  local hunks = other and (vim.text.diff or vim.diff)(text_of(buffer), text_of(other), { result_type = "indices" })
  for _, diagnostic in ipairs(published[buffer]) do
    local rows = card(diagnostic, width)
    local first, last = clamped(buffer, diagnostic.range.start.line + 1), clamped(buffer, diagnostic.range["end"].line + 1)
    put(buffer, last, { virt_lines = rows })
    if last > first then put(buffer, first, { end_row = last - 1, number_hl_group = "LookoverBar" }) end
    if other then
      -- As many empty rows keep the two sides level.
      put(other, clamped(other, level_line(hunks, last)), { virt_lines = vim.tbl_map(function() return {} end, rows) })
      unfold(buffer, last)
    end
  end
end

local function draw(buffer)
  local other = opposite[buffer]
  if other and not (vim.api.nvim_buf_is_loaded(other) and vim.api.nvim_buf_is_loaded(buffer)) then
    opposite = {}
  end
  local buffers = vim.tbl_filter(vim.api.nvim_buf_is_loaded, { buffer, other })
  for _, each in ipairs(buffers) do
    vim.api.nvim_buf_clear_namespace(each, namespace, 0, -1)
  end
  vim.tbl_map(draw_cards, buffers)
end

function M.publish(params)
  for _, buffer in ipairs(vim.api.nvim_list_bufs()) do
    if vim.api.nvim_buf_is_loaded(buffer) and vim.uri_from_bufnr(buffer) == params.uri then
      published[buffer] = params.diagnostics
      draw(buffer)
    end
  end
end

--- Says which two buffers are side by side, or with none that no two are.
function M.pair(old, new)
  local before = vim.tbl_keys(opposite)
  opposite = old and { [old] = new, [new] = old } or {}
  vim.tbl_map(draw, vim.list_extend(before, { old }))
end

local group = vim.api.nvim_create_augroup("lookover.notes", {})
vim.api.nvim_create_autocmd({ "WinResized", "BufWinEnter" }, {
  group = group,
  callback = function()
    for buffer, diagnostics in pairs(published) do
      if #diagnostics > 0 and vim.fn.bufwinid(buffer) ~= -1 then draw(buffer) end
    end
  end,
})
vim.api.nvim_create_autocmd("BufWipeout", { group = group, callback = function(event) published[event.buf] = nil end })

return M
