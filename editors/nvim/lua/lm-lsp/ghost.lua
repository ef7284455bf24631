-- Ghost text. Neovim's own waits 200 ms and keeps stale text meanwhile; the server needs neither.
local M = {}

local namespace = vim.api.nvim_create_namespace("lm-lsp.ghost")
local shown -- { place, row, column, text }

vim.api.nvim_set_hl(0, "LmLspGhost", {
  link = vim.fn.hlexists("ComplHint") == 1 and "ComplHint" or "Comment",
  default = true,
})

local function place()
  local row, column = unpack(vim.api.nvim_win_get_cursor(0))
  return ("%d:%d:%d:%s"):format(vim.fn.bufnr(), row, column, vim.fn.getline(".")), row - 1, column
end

function M.hide(_, buffer)
  shown = nil
  vim.api.nvim_buf_clear_namespace(buffer, namespace, 0, -1)
end

local function show(buffer, text)
  M.hide(nil, buffer)
  if text ~= "" then
    local where, row, column = place()
    shown = { place = where, row = row, column = column, text = text }
    local mark = { virt_text = { { text, "LmLspGhost" } }, virt_text_pos = "inline" }
    vim.api.nvim_buf_set_extmark(buffer, namespace, row, column, mark)
  end
end

local function uses_neovims_own(buffer)
  return vim.fn.has("nvim-0.12") == 1 and vim.lsp.inline_completion.is_enabled({ bufnr = buffer })
end

function M.update(client, buffer)
  local where, row, column = place()
  -- Typing what the ghost says only shortens it, so that it does not flicker.
  local old = shown and shown.row == row and column >= shown.column and shown
  local typed = old and vim.fn.getline("."):sub(old.column + 1, column)
  show(buffer, old and vim.startswith(old.text, typed) and old.text:sub(#typed + 1) or "")
  if uses_neovims_own(buffer) or vim.fn.complete_info({ "selected" }).selected >= 0 then
    return M.hide(nil, buffer)
  end
  local params = vim.lsp.util.make_position_params(0, client.offset_encoding)
  params.context = { triggerKind = 2 }
  client:request("textDocument/inlineCompletion", params, function(_, result)
    if place() == where and vim.startswith(vim.api.nvim_get_mode().mode, "i") then
      local item = result and result.items[1]
      show(buffer, item and item.insertText:sub(column - item.range.start.character + 1) or "")
    end
  end, buffer)
end

--- The keys that accept the ghost text, or nil if none is showing. Typing them keeps undo, `.`
--- and 'textwidth' working.
--- @param how "all"|"word"
function M.keys(how)
  if uses_neovims_own(0) then
    return vim.lsp.inline_completion.get() and "" or nil
  elseif shown and shown.place == place() then
    local text = how == "word" and shown.text:match("^%s*%S+") or shown.text
    require("lm-lsp.menu").skip(vim.fn.strchars(text))
    return (vim.fn.pumvisible() == 1 and vim.keycode("<C-e>") or "") .. vim.keycode(text)
  end
end

return M
