-- The server's settings. They live in the LSP configuration, so both ways of setting them agree.
local M = {}

M.switches = { completion = true, completeInCode = false, ghostText = true, diagnostics = true, surpriseMap = false }

function M.all()
  return vim.tbl_get(vim.lsp.config.lm_lsp, "settings", "lm-lsp") or {}
end

function M.is_on(name)
  local value = M.all()[name]
  return value == nil and M.switches[name] or value == true
end

function M.update(changes)
  local settings = { ["lm-lsp"] = vim.tbl_extend("force", vim.empty_dict(), M.all(), changes) }
  vim.lsp.config("lm_lsp", { settings = settings })
  for _, client in ipairs(vim.lsp.get_clients({ name = "lm_lsp" })) do
    client.settings = settings
    client:notify("workspace/didChangeConfiguration", { settings = settings })
    for buffer in pairs(client.attached_buffers) do
      require("lm-lsp.surprise").refresh(buffer)
    end
  end
end

return M
