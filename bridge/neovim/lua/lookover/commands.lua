-- `:Lookover NAME ...`. Help and completion come from the table.
local client = require("lookover.client")
local lists = require("lookover.lists")
local review = require("lookover.review")
local send = require("lookover.send")
local settings = require("lookover.settings")

local M = {}

local SCOPES = { "worktree", "since-look", "since-plan", "turn", "round", "staged", "unstaged", "branch", "commit" }

local function set_scope(kind, revision)
  if not vim.list_contains(SCOPES, kind) then error("the scopes are " .. table.concat(SCOPES, ", "), 0) end
  local scope = { kind = kind }
  if kind == "branch" then scope.base = revision end
  if kind == "commit" then scope.revision = revision or "HEAD" end
  if kind == "turn" then scope.number = revision and (tonumber(revision) or error("a turn is named by its number", 0)) end
  review.open(scope)
end

local function choose_scope(kind, revision)
  if kind then return set_scope(kind, revision) end
  local function describe(name) return ("%-10s  %s"):format(name, name == "commit" and "HEAD" or settings.scopes[name]) end
  vim.ui.select(SCOPES, { prompt = "Scope", format_item = describe }, function(chosen)
    if chosen then client.attempt(set_scope, chosen) end
  end)
end

--- Picks the first code action that starts a comment on these lines.
local function comment(call)
  local actions = client.lsp("textDocument/codeAction", {
    textDocument = vim.lsp.util.make_text_document_params(),
    range = { start = { line = call.line1 - 1, character = 0 }, ["end"] = { line = call.line2, character = 0 } },
    context = { diagnostics = {} },
  })
  local action = vim.iter(actions or {}):find(function(offer) return vim.startswith(offer.title, "Comment on") end)
  if not action then error("there is nothing to comment on in this buffer", 0) end
  client.execute(action.command)
end

--- Each is { name, what it does, run(call, first word, the rest), completions of the first word if it takes one }.
local COMMANDS = {
  { "changes", "open the review: the changed files, and a diff", function() review.open() end },
  {
    "diff",
    "show the diff of PATH, or of this file",
    function(_, first, rest) review.diff(first and vim.trim(first .. " " .. rest)) end,
    review.changed_paths,
  },
  { "next", "show the next file", function() review.step(1) end },
  { "previous", "show the previous file", function() review.step(-1) end },
  { "next-unviewed", "show the next file that is not viewed", review.next_unviewed },
  { "viewed", "mark the diff on screen viewed, and show the next that is not", function() review.mark(true) end },
  { "unviewed", "take that mark away", function() review.mark(false) end },
  { "next-thread", "go to the next open thread", function() review.step_thread(1) end },
  { "previous-thread", "go to the previous open thread", function() review.step_thread(-1) end },
  { "comment", "comment on this line or range, on either side; gra has the rest", comment },
  {
    "scope",
    "choose what is compared, such as `branch main` or `commit HEAD~2..HEAD`",
    function(_, kind, rest) choose_scope(kind, rest ~= "" and rest or nil) end,
    function() return SCOPES end,
  },
  { "turns", "choose one of the agents' turns", lists.turns },
  { "commits", "choose one of the branch's commits", lists.commits },
  { "flags", "choose one of the changes that may weaken a check", lists.flags },
  { "round", "choose a sent thread, or a change since then that nobody asked for", lists.round },
  {
    "send",
    "send the review: `request-changes` or `approve`, then a summary if you like",
    function(_, verdict, summary) send.send(review.folder(), verdict, summary) end,
    function() return send.VERDICTS end,
  },
  { "close", "close the review's tab", review.close },
}

table.insert(COMMANDS, {
  "help",
  "list these commands",
  function()
    local lines = vim.tbl_map(function(command) return (":Lookover %-16s %s"):format(unpack(command)) end, COMMANDS)
    vim.api.nvim_echo({ { table.concat(lines, "\n") } }, false, {})
  end,
})

local function named(name)
  return vim.iter(COMMANDS):find(function(command) return command[1] == name end)
end

function M.run(call)
  local name, first, rest = call.args:match("^(%S*)%s*(%S*)%s*(.-)%s*$")
  local command = named(name ~= "" and name or "changes")
  if not command then return client.tell(("there is no command %s; see :Lookover help"):format(name), vim.log.levels.WARN) end
  if first ~= "" and not command[4] then return client.tell(name .. " takes no argument", vim.log.levels.WARN) end
  client.attempt(command[3], call, first ~= "" and first or nil, rest)
end

function M.complete(word, line)
  local name, rest = line:match("Lookover%s+(%S+)%s+(.*)$")
  local words = vim.tbl_map(function(command) return command[1] end, COMMANDS)
  if name then
    local command = named(name)
    words = command and command[4] and rest == word and command[4]() or {}
  end
  return vim.tbl_filter(function(candidate) return vim.startswith(candidate, word) end, words)
end

return M
