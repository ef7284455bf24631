local M = {}

function M.check()
  local client, health = require("lm-lsp.client"), vim.health
  health.start("lm-lsp")
  local command = client.command()
  if not command then
    local python = require("lm-lsp.install").python()
    local cure = python and "Run :LmLsp install" or "Install Python 3.11 or newer, then run :LmLsp install"
    return health.error("The server was not found.", cure)
  end
  health.ok("Server: " .. vim.fn.exepath(command[1]))

  local running = vim.lsp.get_clients({ name = "lm_lsp" })[1]
  if not (running and client.status) then
    health.info("It is not running. Open a prose file, or run :LmLsp restart.")
  else
    local status = client.status
    health.ok(("Version %s, model %s on %s"):format(running.server_info.version, status.model, status.device))
    if type(status.problem) == "string" then
      health.warn(status.problem)
    end
  end

  health.info("File types: " .. table.concat(vim.lsp.config.lm_lsp.filetypes, ", "))
  health.info("Settings: " .. vim.json.encode(require("lm-lsp.settings").all()))
  health.info("Completion menu: " .. (require("lm-lsp.menu").other_engine() or "Neovim's own"))
  local tab = vim.fn.maparg("<Tab>", "i", false, true)
  if next(tab) and not vim.startswith(tab.desc or "", "vim.snippet.jump") then
    health.info("<Tab> is yours, so map a key to <Plug>(lm-lsp-accept) for ghost text.")
  end
end

return M
