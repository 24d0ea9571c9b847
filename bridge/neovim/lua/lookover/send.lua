-- Sending the review. The server words the choices: a verdict, and the agent session that gets it.
local client = require("lookover.client")
local review = require("lookover.review")

local M = {}

M.VERDICTS = { "request-changes", "approve" }

local function send(folder, choice, summary)
  local params = { verdict = choice.verdict, to = choice.to, summary = summary }
  local sent = client.request(folder, "verdict/send", vim.tbl_extend("error", params, review.on_screen(folder)))
  if (sent.unseen or 0) > 0 then client.tell(("Files not seen: %d"):format(sent.unseen)) end
  if sent.delivery then client.tell(sent.delivery.text) end
end

--- Asks unless there is nothing to choose, and nothing would be left behind.
function M.send(folder, verdict, summary)
  if verdict and not vim.list_contains(M.VERDICTS, verdict) then error("say request-changes or approve", 0) end
  local menu = client.request(folder, "editor/sendMenu")
  local choices = vim.tbl_filter(function(choice) return choice.verdict == (verdict or choice.verdict) end, menu.choices)
  if #choices == 1 and #menu.leftBehind == 0 then return send(folder, choices[1], summary) end
  local drafts = #menu.leftBehind > 0 and ", without these drafts: " .. table.concat(menu.leftBehind, "; ") or ""
  vim.ui.select(choices, {
    prompt = vim.fn.strtrans("Send the review" .. drafts),
    format_item = function(choice) return choice.title end,
  }, function(choice)
    if choice then client.attempt(send, folder, choice, summary) end
  end)
end

return M
