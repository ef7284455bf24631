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

local function open(client, buffer)
  local before = vim.fn.getline("."):sub(1, vim.fn.col(".") - 1)
  local in_word = vim.fn.match(before, ([[\k\{%d}$]]):format(LETTERS)) >= 0
  local typing = vim.fn.bufnr() == buffer and vim.startswith(vim.api.nvim_get_mode().mode, "i")
  if not (typing and in_word and client.attached_buffers[buffer]) then
    return
  end
  -- With nothing selected, Enter is a newline and no word is inserted unasked.
  local options = vim.tbl_filter(function(option)
    return not vim.list_contains({ "", "longest", "preinsert", "noinsert", "noselect", "menuone" }, option)
  end, vim.split(vim.o.completeopt, ","))
  vim.bo[buffer].completeopt = table.concat(vim.list_extend(options, { "menuone", "noselect" }), ",")
  vim.lsp.completion.enable(true, client.id, buffer, {
    convert = function()
      return { kind = "" }
    end,
  })
  vim.lsp.completion.get()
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
