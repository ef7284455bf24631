if vim.g.loaded_lm_lsp then
  return
end
vim.g.loaded_lm_lsp = true
if vim.fn.has("nvim-0.11") == 0 then
  vim.notify("lm-lsp needs Neovim 0.11 or newer.", vim.log.levels.ERROR)
  return
end

vim.api.nvim_create_user_command("LmLsp", function(command)
  require("lm-lsp.commands").run(command.fargs)
end, {
  nargs = "*",
  desc = "Control the prose language server",
  complete = function(lead, line)
    return require("lm-lsp.commands").complete(lead, line)
  end,
})

for name, action in pairs({ accept = "all", ["accept-word"] = "word" }) do
  vim.keymap.set("i", ("<Plug>(lm-lsp-%s)"):format(name), function()
    return require("lm-lsp.ghost").keys(action) or ""
  end, { expr = true, replace_keycodes = false })
end
vim.keymap.set("n", "<Plug>(lm-lsp-alternatives)", "<Cmd>LmLsp alternatives<CR>")
vim.keymap.set("n", "<Plug>(lm-lsp-surprise)", "<Cmd>LmLsp surprise<CR>")

local group = vim.api.nvim_create_augroup("lm-lsp", {})
local function consider(buffer)
  -- Later, so that the user's own configuration has been read.
  vim.schedule(function()
    require("lm-lsp.client").consider(buffer)
  end)
end
vim.api.nvim_create_autocmd({ "FileType", "BufFilePost", "BufWritePost", "InsertEnter", "TextChanged" }, {
  group = group,
  callback = function(event)
    consider(event.buf)
  end,
})
vim.tbl_map(consider, vim.api.nvim_list_bufs())
