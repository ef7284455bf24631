local M = {}

--- Optional. Changes the server's settings, at once if it is running.
--- @param settings? table
function M.setup(settings)
  require("lm-lsp.settings").update(settings or {})
end

--- For a status line: the model and device, or the progress of slow work.
--- @return string
function M.status()
  local client = require("lm-lsp.client")
  if not client.of(0) then
    return ""
  end
  local status = client.status
  local loaded = status and ("%s on %s"):format(status.model, status.device) or "loading"
  return "lm-lsp: " .. (client.progress or loaded)
end

return M
