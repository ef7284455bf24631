-- Plugin managers look only at a repository's root, so this points Neovim at the real plugin.
local repository = vim.fs.dirname(vim.fs.dirname(debug.getinfo(1, "S").source:sub(2)))
local plugin = vim.fs.joinpath(repository, "editors", "nvim")
vim.opt.runtimepath:append(plugin)
dofile(vim.fs.joinpath(plugin, "plugin", "lm-lsp.lua"))
