-- The documents that the server asks to show. Drafts and plans open in splits, so that :wq returns to the code.
local M = {}

local TITLES = { drafts = "Lookover draft", plans = "Lookover plan" }

local plan_buffer

--- An earlier plan makes room for the next, unless the person is in it or has edited it.
local function replace_plan(buffer)
  local idle = plan_buffer and vim.api.nvim_buf_is_valid(plan_buffer) and not vim.bo[plan_buffer].modified
  if idle and plan_buffer ~= vim.api.nvim_get_current_buf() then vim.api.nvim_buf_delete(plan_buffer, {}) end
  plan_buffer = buffer
end

--- Whether the person has just given a command to quit. It may yet be refused.
local quitting = false
vim.api.nvim_create_autocmd({ "ExitPre", "SafeState" }, {
  group = vim.api.nvim_create_augroup("lookover.documents", {}),
  callback = function(event) quitting = event.event == "ExitPre" end,
})

--- Neovim shuts its servers down in good order even when its terminal is closed, which would post a half-written draft.
local function keep_if_killed(buffer)
  vim.api.nvim_create_autocmd("BufWinLeave", {
    buffer = buffer,
    callback = function()
      if quitting or vim.v.exiting == vim.NIL then return end
      for _, client in ipairs(vim.lsp.get_clients({ name = "lookover" })) do
        client:stop(true)
      end
    end,
  })
end

--- Closing a split leaves the cursor in the first window, which need not be the one that it came from.
local function return_on_close(window, origin)
  vim.api.nvim_create_autocmd("WinClosed", {
    pattern = tostring(window),
    once = true,
    callback = function()
      local was_in_it = vim.api.nvim_get_current_win() == window
      if was_in_it and vim.api.nvim_win_is_valid(origin) then vim.api.nvim_set_current_win(origin) end
    end,
  })
end

local function open_split(buffer, kind)
  if kind == "plans" then replace_plan(buffer) else keep_if_killed(buffer) end
  vim.fn.bufload(buffer)
  local place = kind == "plans" and { split = "right", win = -1 } or { split = "below", win = -1, height = 12 }
  local window = vim.api.nvim_open_win(buffer, false, place)
  return_on_close(window, vim.api.nvim_get_current_win())
  -- A split takes the options of the window that it was made from, which may be a side of a diff.
  local plain = { diff = false, scrollbind = false, cursorbind = false, foldenable = false, foldcolumn = "0" }
  for name, value in pairs(vim.tbl_extend("force", plain, { wrap = true, linebreak = true, winhighlight = "" })) do
    vim.wo[window][0][name] = value
  end
  vim.wo[window][0].statusline = " " .. TITLES[kind] .. " · %t %m"
  return window
end

--- Shows the place that an agent points at. The review's tab does that itself, in the diff.
local function show_place(params)
  local in_own_draft = vim.bo.bufhidden == "wipe" and vim.bo.modifiable
  if vim.fn.mode() ~= "n" or in_own_draft or vim.t.lookover then return end
  vim.lsp.util.show_document({ uri = params.uri, range = params.selection }, "utf-16", { reuse_win = true })
end

function M.show(params)
  local file = vim.uri_to_fname(params.uri)
  local kind = not params.selection and file:match("/editor/(%l+)/[^/]+/[^/]+$")
  if not TITLES[kind] then
    show_place(params)
    return { success = true }
  end
  local buffer = vim.fn.bufadd(file)
  vim.bo[buffer].modeline = false
  vim.bo[buffer].swapfile = false
  vim.bo[buffer].bufhidden = "wipe"
  local window = vim.fn.win_findbuf(buffer)[1] or open_split(buffer, kind)
  if params.takeFocus then vim.api.nvim_set_current_win(window) end
  return { success = true }
end

return M
