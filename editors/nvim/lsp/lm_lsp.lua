-- Change any of this with vim.lsp.config("lm_lsp", { ... }).
return {
  cmd = { "lm-lsp", "serve" },
  filetypes = {
    "text", "markdown", "tex", "rst", "asciidoc", "typst", "org", "html", "gitcommit", "mail", "sh",
    "c", "cpp", "cs", "css", "dart", "elixir", "go", "haskell", "java", "javascript",
    "javascriptreact", "julia", "kotlin", "lua", "perl", "php", "python", "r", "ruby", "rust",
    "scala", "sql", "swift", "toml", "typescriptreact", "typescript", "yaml", "zig", "plaintex",
    "markdown.mdx", "mdx", "quarto", "rmd", "xhtml", "bash", "zsh",
  },
  settings = { ["lm-lsp"] = vim.empty_dict() },
  capabilities = {
    general = { positionEncodings = { "utf-8" } },
    experimental = { lmLspStatus = true },
  },
}
