-- A picker of other words for the word under the cursor.
local M = {}

local BAR = 5

local function label(action)
  local fit = action.data.fit
  local filled = math.ceil(BAR * math.sqrt(fit) - 0.1)
  local share = fit < 0.005 and "<1%" or ("%.0f%%"):format(100 * fit)
  local word = action.data.word .. (" "):rep(16 - vim.fn.strdisplaywidth(action.data.word))
  return ("%s %s%s %4s  %s"):format(word, ("■"):rep(filled), ("·"):rep(BAR - filled), share, action.data.note)
end

function M.pick(client)
  local buffer, tick = vim.api.nvim_get_current_buf(), vim.b.changedtick
  local params = vim.lsp.util.make_range_params(0, client.offset_encoding)
  params.context = { diagnostics = {}, only = { "refactor.rewrite" }, triggerKind = 1 }
  local prompt = ("Alternatives for '%s'"):format(vim.fn.expand("<cword>"))
  client:request("textDocument/codeAction", params, function(_, actions)
    if not actions or #actions == 0 then
      return vim.notify("lm-lsp: no alternatives here. Put the cursor on a word of prose.")
    end
    vim.ui.select(actions, { prompt = prompt, format_item = label }, function(action)
      if not action or not vim.api.nvim_buf_is_loaded(buffer) or vim.b[buffer].changedtick ~= tick then
        return
      elseif action.edit then
        vim.lsp.util.apply_workspace_edit(action.edit, client.offset_encoding)
      else
        client:exec_cmd(action.command, { bufnr = buffer })
      end
    end)
  end, buffer)
end

return M
