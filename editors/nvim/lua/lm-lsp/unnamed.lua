-- Neovim finds the buffer of a diagnostic or an edit by its file name, which an unnamed one lacks.
local M = {}

local APPLY = "lm-lsp.applyHere"

vim.lsp.commands[APPLY] = function(command, context)
  vim.lsp.util.apply_text_edits(command.arguments, context.bufnr, "utf-8")
end

function M.show_diagnostics(_, params, context)
  local client = vim.lsp.get_client_by_id(context.client_id)
  local buffer = client and client.config.unnamed
  if not (buffer and client.attached_buffers[buffer]) then
    return
  end
  local items = vim.tbl_map(function(item)
    return {
      lnum = item.range.start.line,
      col = item.range.start.character,
      end_lnum = item.range["end"].line,
      end_col = item.range["end"].character,
      severity = item.severity,
      message = item.message,
      source = item.source,
      code = item.code,
      user_data = { lsp = item },
    }
  end, params.diagnostics)
  vim.diagnostic.set(vim.lsp.diagnostic.get_namespace(client.id, false), buffer, items)
end

--- Turns each code action's edit into a command, which is run on the buffer that asked.
function M.adapt(rpc)
  local request = rpc.request
  rpc.request = function(method, params, callback, ...)
    return request(method, params, function(error, result, ...)
      for _, action in ipairs(method == "textDocument/codeAction" and result or {}) do
        local edits = action.edit and action.edit.changes[params.textDocument.uri]
        if edits then
          action.edit, action.command = nil, { title = action.title, command = APPLY, arguments = edits }
        end
      end
      return callback(error, result, ...)
    end, ...)
  end
  return rpc
end

return M
