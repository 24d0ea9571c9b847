-- Sending the review.
local client = require("lookover.client")

local M = {}

M.VERDICTS = { "request-changes", "approve" }

function M.send(folder, verdict, summary)
  if verdict and not vim.list_contains(M.VERDICTS, verdict) then error("say request-changes or approve", 0) end
  if not verdict then
    return vim.ui.select(M.VERDICTS, { prompt = "Send the review" }, function(chosen)
      if chosen then client.attempt(M.send, folder, chosen, summary) end
    end)
  end
  client.request(folder, "verdict/send", { verdict = verdict, summary = summary })
  client.tell("Review sent")
end

return M
