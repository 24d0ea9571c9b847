-- The server's lists for reading a large change, each shown with `vim.ui.select`.
local client = require("lookover.client")
local review = require("lookover.review")

local M = {}

local function choose(prompt, items, describe, take)
  if #items == 0 then return client.tell(prompt .. ": there are none") end
  local function format(item) return vim.fn.strtrans(describe(item)) end
  vim.ui.select(items, { prompt = vim.fn.strtrans(prompt), format_item = format }, function(chosen)
    if chosen then client.attempt(take, chosen) end
  end)
end

local function open_scope(item) review.open(item.scope) end
local function label(place) return place.path .. (place.line and ":" .. place.line or "") end

function M.turns()
  local turns = vim.iter(client.request(review.folder(), "turn/list")):rev():totable()
  choose("Turns", turns, function(turn) return ("turn %d  %s  %s"):format(turn.number, turn.agent, turn.title) end, open_scope)
end

function M.commits()
  local scope = review.scope()
  local is_one = scope.kind == "commit" and not scope.revision:find("..", 1, true)
  local listed = client.request(review.folder(), "commit/list", { scope = is_one and { kind = "branch" } or scope })
  choose("Commits", listed.commits, function(commit) return commit.id:sub(1, 7) .. "  " .. commit.subject end, open_scope)
end

function M.flags()
  local flags = client.request(review.folder(), "flag/list", { scope = review.scope() }).flags
  choose("Flags", flags, function(flag) return ("%s  %s  %s"):format(flag.label, label(flag), flag.text) end, review.reveal)
end

function M.round()
  local round = client.request(review.folder(), "round/get")
  if not round or round == vim.NIL then return client.tell("No review has been sent yet") end
  local stops = {}
  for _, account in ipairs(round.threads) do
    table.insert(stops, { place = account.changes[1] or account.thread, text = account.text })
  end
  for _, change in ipairs(round.unasked) do
    table.insert(stops, { place = change, text = "Nobody asked for this" })
  end
  local function describe(stop) return label(stop.place) .. "  " .. stop.text end
  choose(round.summary, stops, describe, function(stop) review.reveal(stop.place, round.scope) end)
end

return M
