-- The connection to `lookover lsp`.
local settings = require("lookover.settings")

local M = {}

local TIMEOUT_MS = 30000

--- What to do on each of the server's `lookover/` events. The review fills it in.
M.on = {}
--- The code actions that the plugin carries out itself, by their `do`.
M.actions = { ["show-diff"] = function() vim.cmd("Lookover diff") end }

function M.tell(text, level)
  -- Two messages with no redraw between them would hold the keyboard with "Press ENTER".
  if vim.api.nvim_get_mode().mode:match("^[ni]") then vim.cmd.redraw() end
  vim.notify("Lookover: " .. vim.fn.strtrans(text), level or vim.log.levels.INFO)
end

--- Runs `work`, and shows a failure as one line.
function M.attempt(work, ...)
  local ok, failure = pcall(work, ...)
  if not ok then M.tell(tostring(failure), vim.log.levels.WARN) end
end

--- Waiting for the answer keeps the next keys out of the code: by then the draft has the cursor.
function M.execute(command)
  if vim.fn.mode():match("^[vV\22]") then vim.cmd("normal! \27") end
  vim.cmd.redraw()
  local own = M.actions[command.arguments[2]["do"]]
  if own then return own() end
  M.lsp("workspace/executeCommand", command)
end

local function handlers()
  local all = {
    ["window/showDocument"] = function(_, params) return require("lookover.documents").show(params) end,
    ["window/showMessage"] = function(_, params)
      local level = params.type <= vim.lsp.protocol.MessageType.Warning and vim.log.levels.WARN or nil
      M.tell((params.message:gsub("^Lookover: ", "")), level)
    end,
    ["textDocument/publishDiagnostics"] = function(_, params) require("lookover.notes").publish(params) end,
  }
  for _, event in ipairs({ "review/changed", "thread/changed", "session/changed", "view/reveal" }) do
    all["lookover/" .. event] = function(_, params)
      if M.on[event] then M.on[event](params) end
    end
  end
  return all
end

--- Starts the client unless it runs, and attaches it to `buffer`, if one is given.
function M.start(buffer)
  local id = vim.lsp.start({
    name = "lookover",
    cmd = settings.command,
    cmd_env = settings.env,
    init_options = { lookover = { protocol = settings.protocol, role = "user", surface = "editor" } },
    handlers = handlers(),
    commands = { [settings.action] = function(command) M.attempt(M.execute, command) end },
  }, { bufnr = buffer, attach = buffer ~= nil })
  return id and vim.lsp.get_client_by_id(id)
end

local in_background = setmetatable({}, { __mode = "k" })

--- Runs `work` so that its requests do not hold up the keyboard. A failure is dropped: the next event tries again.
function M.background(work)
  local thread = coroutine.create(work)
  in_background[thread] = true
  coroutine.resume(thread)
end

--- Sends a request and returns its result, or raises the server's message.
function M.lsp(method, params)
  local client = M.start()
  if not client then error("could not start; run `lookover doctor`", 0) end
  local thread, answer = coroutine.running(), nil
  if thread and in_background[thread] then
    client:request(method, params, function(err, result) coroutine.resume(thread, { err = err, result = result }) end)
    answer = coroutine.yield()
  elseif vim.wait(TIMEOUT_MS, function() return client.initialized end, 10) then
    answer = client:request_sync(method, params, TIMEOUT_MS)
  end
  if not answer then error("the review server did not answer", 0) end
  if answer.err then error(answer.err.message, 0) end
  return answer.result ~= vim.NIL and answer.result or nil
end

--- Calls a method of the review that `folder` is in. The document's address only chooses the server.
function M.request(folder, method, params)
  local address = { textDocument = { uri = vim.uri_from_fname(vim.fs.joinpath(folder, "any")) } }
  return M.lsp("lookover/" .. method, vim.tbl_extend("keep", params or {}, address))
end

return M
