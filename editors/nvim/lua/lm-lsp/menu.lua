-- Opens Neovim's completion menu when the writer hesitates in a word.
local M = {}

local LETTERS = 2
local HESITATION = 120 -- milliseconds
local timer = assert(vim.uv.new_timer())
local skipped = 0

--- Another plugin shows the server's words in its own menu.
function M.other_engine()
  return (package.loaded["blink.cmp"] and "blink.cmp")
    or (package.loaded["cmp"] and "nvim-cmp")
    or (rawget(_G, "MiniCompletion") and "mini.completion")
    or (vim.fn.exists("+autocomplete") == 1 and vim.o.autocomplete and "'autocomplete'")
    or nil
end

--- The next characters are accepted ghost text, not typing.
function M.skip(characters)
  skipped = characters
end

local function is_typing_a_word(buffer)
  local before = vim.fn.getline("."):sub(1, vim.fn.col(".") - 1)
  return vim.fn.bufnr() == buffer
    and vim.startswith(vim.api.nvim_get_mode().mode, "i")
    and vim.fn.match(before, ([[\k\{%d}$]]):format(LETTERS)) >= 0
end

local function show(buffer, start, words)
  -- With nothing selected, Enter is a newline and no word is inserted unasked.
  local own = vim.bo[buffer].completeopt
  vim.bo[buffer].completeopt = "menuone,noselect"
  vim.fn.complete(start + 1, words)
  vim.bo[buffer].completeopt = own
end

local function open(client, buffer)
  if not (is_typing_a_word(buffer) and client.attached_buffers[buffer]) then
    return
  end
  local tick = vim.b[buffer].changedtick
  local params = vim.lsp.util.make_position_params(0, client.offset_encoding)
  client:request("textDocument/completion", params, function(_, result)
    local items = result and result.items or {}
    -- Where the server has no words, as in code, another source's menu is left alone.
    if items[1] and is_typing_a_word(buffer) and vim.b[buffer].changedtick == tick then
      local words = vim.tbl_map(function(item)
        return { word = item.label, icase = 1 }
      end, items)
      show(buffer, items[1].textEdit.range.start.character, words)
    end
  end, buffer)
end

function M.typed(client, buffer)
  timer:stop()
  if skipped > 0 then
    skipped = skipped - 1
  elseif require("lm-lsp.settings").is_on("completion") and not M.other_engine() then
    timer:start(
      vim.fn.pumvisible() == 1 and 0 or HESITATION,
      0,
      vim.schedule_wrap(function()
        open(client, buffer)
      end)
    )
  end
end

return M
