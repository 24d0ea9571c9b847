-- Lookover in Neovim. The rest, in lua/lookover, is loaded once a file of a repository is open.
if vim.fn.has("nvim-0.11") == 0 then return end

local function in_repository(source) return vim.fs.root(source, { ".git", ".jj" }) ~= nil end

-- One client serves every repository and every kind of file, beside your other language servers.
local group = vim.api.nvim_create_augroup("lookover", {})
vim.api.nvim_create_autocmd({ "BufReadPost", "BufNewFile", "BufFilePost" }, {
  group = group,
  callback = function(event)
    if vim.bo[event.buf].buftype ~= "" or event.match:find("/%.git/") then return end
    if package.loaded["lookover.client"] or in_repository(event.buf) then
      require("lookover.client").start(event.buf)
    end
  end,
})
vim.api.nvim_create_autocmd("UIEnter", {
  group = group,
  callback = function()
    if vim.fn.argc() == 0 and in_repository(vim.fn.getcwd()) then require("lookover.client").start() end
  end,
})

vim.api.nvim_create_user_command("Lookover", function(call) require("lookover.commands").run(call) end, {
  desc = "Review the changes",
  nargs = "*",
  range = true,
  complete = function(word, line) return require("lookover.commands").complete(word, line) end,
})
