-- Change any of this with vim.lsp.config("lm_lsp", { ... }).
return {
  cmd = { "lm-lsp", "serve" },
  filetypes = { "text", "markdown" },
  settings = { ["lm-lsp"] = vim.empty_dict() },
  capabilities = {
    general = { positionEncodings = { "utf-8" } },
    experimental = { lmLspStatus = true },
  },
}
