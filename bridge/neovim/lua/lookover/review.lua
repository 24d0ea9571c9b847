-- The review's tab: the list, and beside it the two sides of one file. It follows the server's events.
local client = require("lookover.client")
local diffs = require("lookover.diff")
local list = require("lookover.list")
local notes = require("lookover.notes")

local M = {}

local REFRESH_MS, SELECT_MS = 50, 200

--- { root, scope, tab, windows, overview, paths, diff, buffers, thread }, once the review has been opened.
local review
--- Counts what is put on screen, so that a slow refresh cannot undo a later step.
local generation = 0

--- By root, then by path: the diff that was last on screen.
local shown = {}

local function is_open() return review ~= nil and review.tab ~= nil and vim.api.nvim_tabpage_is_valid(review.tab) end

local function is_current() return is_open() and review.tab == vim.api.nvim_get_current_tabpage() end

--- The folder whose review a command means.
function M.folder()
  if is_current() then return review.root end
  local file = vim.bo.buftype == "" and vim.api.nvim_buf_get_name(0) or ""
  return file ~= "" and vim.fs.dirname(file) or vim.fn.getcwd()
end

--- What a send counts as seen.
function M.on_screen(folder)
  local root = client.request(folder, "server/status").root
  return { shown = vim.tbl_values(shown[root] or {}), scope = review and review.root == root and review.scope or nil }
end

local function load_overview(folder, scope, live)
  local snapshot = client.request(folder, "review/snapshot", { scope = scope, live = live })
  local threads = client.request(folder, "thread/list", { live = true })
  return {
    snapshot = snapshot,
    threads = vim.tbl_filter(function(thread) return not thread.resolved end, threads),
    sessions = client.request(folder, "editor/sendMenu").sessions,
    delivery = client.request(folder, "session/list").delivery,
  }
end

local function has_window(name)
  return review.windows[name] ~= nil and vim.api.nvim_win_is_valid(review.windows[name])
end

--- Goes to the tab, and makes it anew if one of its windows was closed.
local function lay_out()
  if is_open() and has_window("list") and has_window("old") and has_window("new") then
    return vim.api.nvim_set_current_tabpage(review.tab)
  end
  local broken = is_open() and review.windows or {}
  vim.cmd("tabnew")
  vim.bo.bufhidden, vim.bo.buflisted, vim.t.lookover = "wipe", false, true
  for _, window in pairs(broken) do
    pcall(vim.fn.win_execute, window, "diffoff | hide")
  end
  local new = vim.api.nvim_get_current_win()
  local old = vim.api.nvim_open_win(0, false, { split = "left" })
  review.tab, review.diff = vim.api.nvim_get_current_tabpage(), nil
  review.windows = { list = list.open(), old = old, new = new }
  vim.cmd("wincmd =")
end

local function draw_list()
  if not has_window("list") then return end
  local current = review.diff and review.diff.path
  local pointed = current
  if vim.api.nvim_get_current_win() == review.windows.list then pointed = review.paths[vim.fn.line(".")] end
  review.paths = list.draw(review.windows.list, review.overview, current, pointed)
end

--- Whether both windows still hold the diff. The person may have opened something else in one.
local function shows_diff()
  return review.diff ~= nil
    and vim.iter({ "old", "new" }):all(function(side)
      return has_window(side)
        and vim.api.nvim_win_get_buf(review.windows[side]) == review.buffers[side]
        and vim.wo[review.windows[side]].diff
    end)
end

local function put(diff)
  generation = generation + 1
  review.buffers = diffs.show(review.windows, diff)
  review.diff = diff
  if is_current() and not vim.bo[review.buffers.new].modified then
    shown[review.root] = shown[review.root] or {}
    shown[review.root][diff.path] = { scope = review.scope, path = diff.path, stamp = diff.stamp }
  end
  draw_list()
end

local function go_to(side, line)
  vim.api.nvim_set_current_win(review.windows[side])
  vim.api.nvim_win_set_cursor(0, { math.min(line, vim.api.nvim_buf_line_count(0)), 0 })
  vim.cmd("normal! zvzz")
end

local function show(path)
  local diff = diffs.load(review.root, review.scope, path)
  -- The list's cursor follows only while the person is not in it.
  vim.api.nvim_set_current_win(review.windows.new)
  put(diff)
  if diff.status == "deleted" then go_to("old", 1) else go_to("new", diff.firstLine) end
end

--- Reads the review afresh and goes to its tab. Nothing changes if the scope is refused.
local function enter(scope)
  local folder = M.folder()
  local root = client.request(folder, "server/status").root
  local same = review ~= nil and review.root == root
  local overview = load_overview(root, scope or (same and review.scope or { kind = "worktree" }), false)
  review = review or { windows = {} }
  if scope or not same then review.diff = nil end
  review.root, review.scope, review.overview = root, overview.snapshot.scope, overview
  generation = generation + 1
  lay_out()
  draw_list()
end

--- The next file that `wanted` accepts, going round the end of the list.
local function neighbour(step, wanted)
  local files = review.overview.snapshot.files
  local at = step == 1 and 0 or #files + 1
  for index, file in ipairs(files) do
    if review.diff and file.path == review.diff.path then at = index end
  end
  for distance = 1, #files do
    local file = files[(at - 1 + step * distance) % #files + 1]
    if not wanted or wanted(file) then return file.path end
  end
end

local function is_unviewed(file) return not file.viewed end

local function show_nothing()
  notes.pair()
  for _, side in ipairs({ "old", "new" }) do
    local empty = vim.api.nvim_create_buf(false, true)
    vim.bo[empty].bufhidden = "wipe"
    vim.fn.win_execute(review.windows[side], "diffoff")
    vim.api.nvim_win_set_buf(review.windows[side], empty)
  end
end

function M.open(scope)
  enter(scope)
  if shows_diff() then return end
  local path = review.diff and review.diff.path or neighbour(1, is_unviewed) or neighbour(1)
  if path then show(path) else show_nothing() end
end

--- Without a path: the file under the cursor in the list, or the one being edited.
function M.diff(path)
  if not path and is_current() and vim.api.nvim_get_current_win() == review.windows.list then
    path = review.paths[vim.fn.line(".")]
    if not path then return end
  end
  local file = not path and vim.bo.buftype == "" and vim.uv.fs_realpath(vim.api.nvim_buf_get_name(0))
  enter()
  path = path or (file and vim.fs.relpath(review.root, file))
  if path then show(path) else M.open() end
end

function M.scope() return review and review.scope or { kind = "worktree" } end

--- Shows a line of a file, or with no line its first change.
function M.reveal(place, scope)
  enter(scope)
  show(place.path)
  if place.line then go_to(place.side or "new", place.line) end
end

function M.step(step)
  enter()
  show(neighbour(step) or error("there are no changes in this scope", 0))
end

function M.next_unviewed()
  enter()
  local path = neighbour(1, is_unviewed)
  if path then show(path) else client.tell("Every file is viewed; :Lookover send sends the review") end
end

--- The mark names the diff that is on screen, and the server refuses it if the file has changed since.
function M.mark(viewed)
  if not (is_current() and shows_diff()) then error("no diff is on screen; :Lookover diff shows this file's", 0) end
  local diff, new = review.diff, review.buffers.new
  local under_cursor = vim.api.nvim_get_current_win() == review.windows.list and review.paths[vim.fn.line(".")]
  if under_cursor and under_cursor ~= diff.path then error("that file's diff is not on screen; Enter shows it", 0) end
  if viewed and vim.bo[new].modified then error("the diff shows unsaved edits; save or undo them first", 0) end
  if viewed and diffs.reload(new) then error("the file has just changed; read it and mark it again", 0) end
  local mark = { scope = review.scope, path = diff.path, viewed = viewed, stamp = diff.stamp }
  client.request(review.root, "review/markViewed", mark)
  if viewed then M.next_unviewed() else enter() end
end

function M.step_thread(step)
  enter()
  local threads = review.overview.threads
  if #threads == 0 then return client.tell("No thread is open") end
  local at = step == 1 and 0 or #threads + 1
  for index, thread in ipairs(threads) do
    if thread.id == review.thread then at = index end
  end
  local index = (at - 1 + step) % #threads + 1
  local thread = threads[index]
  review.thread = thread.id
  show(thread.path)
  local diff = review.diff
  local texts = { path = diff.path, oldPath = diff.oldPath, oldVersion = diff.oldVersion, newVersion = diff.newVersion }
  for _, placed in ipairs(client.request(review.root, "thread/placements", texts)) do
    if placed.thread.id == thread.id then go_to(placed.placement.side, placed.placement.line or 1) end
  end
  client.tell(("Thread %d of %d"):format(index, #threads))
end

function M.close()
  if not is_open() then return end
  notes.pair()
  if #vim.api.nvim_list_tabpages() == 1 then vim.cmd("tabnew") end
  vim.fn.win_execute(vim.api.nvim_tabpage_get_win(review.tab), "diffoff!")
  vim.cmd.tabclose(vim.api.nvim_tabpage_get_number(review.tab))
end

function M.changed_paths()
  return review and vim.tbl_map(function(file) return file.path end, review.overview.snapshot.files) or {}
end

local function refresh()
  if not is_current() then return end
  generation = generation + 1
  local started, before = generation, review.diff
  local overview = load_overview(review.root, review.scope, true)
  if generation ~= started or not is_current() then return end
  review.overview = overview
  draw_list()
  local entry = before and vim.iter(overview.snapshot.files):find(function(file) return file.path == before.path end)
  if not shows_diff() or (entry and entry.stamp == before.stamp) then return end
  local diff = diffs.load(review.root, review.scope, before.path)
  if generation == started and is_current() and shows_diff() and diff.stamp ~= before.stamp then put(diff) end
end

--- Runs `work` in the background, once after a burst of calls.
local function debounced(ms, work)
  local timer = assert(vim.uv.new_timer())
  return function()
    if not timer:is_active() then timer:start(ms, 0, vim.schedule_wrap(function() client.background(work) end)) end
  end
end

--- LSP has no way to tell a server where the cursor is, but to ask for the code actions there.
local function report_cursor()
  if not (is_current() and shows_diff() and vim.list_contains(vim.tbl_values(review.buffers), vim.fn.bufnr())) then
    return
  end
  local params = vim.lsp.util.make_range_params(0, "utf-16")
  params.context = { diagnostics = {}, triggerKind = vim.lsp.protocol.CodeActionTriggerKind.Automatic }
  client.lsp("textDocument/codeAction", params)
end

local refresh_soon = debounced(REFRESH_MS, refresh)
client.on["review/changed"] = refresh_soon
client.on["thread/changed"] = refresh_soon
client.on["session/changed"] = refresh_soon
client.on["view/reveal"] = function(event)
  local in_review = is_current() and vim.list_contains(vim.tbl_values(review.windows), vim.api.nvim_get_current_win())
  if not in_review or vim.fn.mode() ~= "n" then return end
  local place = event.selection
  client.attempt(M.reveal, place, not vim.deep_equal(place.scope, review.scope) and place.scope or nil)
end

local group = vim.api.nvim_create_augroup("lookover.review", {})
vim.api.nvim_create_autocmd({ "TabEnter", "VimResized" }, { group = group, callback = refresh_soon })
vim.api.nvim_create_autocmd("CursorMoved", { group = group, callback = debounced(SELECT_MS, report_cursor) })
vim.api.nvim_create_autocmd("TabClosed", {
  group = group,
  callback = function()
    if not is_open() then notes.pair() end
  end,
})

return M
