-- The surprise map: shades the visible words by how improbable they are.
local M = {}

local namespace = vim.api.nvim_create_namespace("lm-lsp.surprise")
local AMBER = { 255, 140, 0 }
local OPACITIES = { 0.1, 0.2, 0.32, 0.46 }
local TERMINAL = { dark = { 236, 58, 94, 130 }, light = { 230, 229, 222, 215 } }

local function define_highlights()
  local fallback = vim.o.background == "dark" and 0x1c1c1c or 0xffffff
  local background = vim.api.nvim_get_hl(0, { name = "Normal", link = false }).bg or fallback
  for level, opacity in ipairs(OPACITIES) do
    local colour = 0
    for channel, amber in ipairs(AMBER) do
      local base = math.floor(background / 256 ^ (3 - channel)) % 256
      colour = colour * 256 + math.floor(base + (amber - base) * opacity)
    end
    local name = "LmLspSurprise" .. level
    vim.api.nvim_set_hl(0, name .. "Default", { bg = colour, ctermbg = TERMINAL[vim.o.background][level] })
    vim.api.nvim_set_hl(0, name, { link = name .. "Default", default = true })
  end
end

function M.clear(buffer)
  vim.api.nvim_buf_clear_namespace(buffer, namespace, 0, -1)
end

local function shade(client, buffer, first, last)
  local tick = vim.b[buffer].changedtick
  local params = {
    textDocument = vim.lsp.util.make_text_document_params(buffer),
    range = { start = { line = first, character = 0 }, ["end"] = { line = last, character = 0 } },
  }
  client:request("lm-lsp/surprise", params, function(_, words)
    local current = client.attached_buffers[buffer] and vim.b[buffer].changedtick == tick
    if words and current and require("lm-lsp.settings").is_on("surpriseMap") then
      vim.api.nvim_buf_clear_namespace(buffer, namespace, first, last)
      for _, word in ipairs(words) do
        vim.api.nvim_buf_set_extmark(buffer, namespace, word.range.start.line, word.range.start.character, {
          end_col = word.range["end"].character,
          hl_group = "LmLspSurprise" .. word.level,
        })
      end
    end
  end, buffer)
end

function M.refresh(buffer)
  local client = require("lm-lsp.client").of(buffer)
  if not (client and require("lm-lsp.settings").is_on("surpriseMap")) then
    return M.clear(buffer)
  end
  for _, window in ipairs(vim.fn.win_findbuf(buffer)) do
    shade(client, buffer, vim.fn.line("w0", window) - 1, vim.fn.line("w$", window) + 1)
  end
end

define_highlights()
local group = vim.api.nvim_create_augroup("lm-lsp.surprise", {})
vim.api.nvim_create_autocmd("ColorScheme", { group = group, callback = define_highlights })
vim.api.nvim_create_autocmd("OptionSet", { group = group, pattern = "background", callback = define_highlights })

return M
