-- What a buffer gets while the server is attached: typing aids, the surprise map and free keys.
local ghost = require("lm-lsp.ghost")
local menu = require("lm-lsp.menu")
local surprise = require("lm-lsp.surprise")

local M = {}

local DESCRIPTION = "lm-lsp: "

local function tab()
  local keys = ghost.keys("all")
  if keys then
    return keys
  elseif vim.fn.pumvisible() == 1 then
    return vim.keycode("<C-n>")
  end
  local jump = vim.snippet.active({ direction = 1 })
  return vim.keycode(jump and "<Cmd>lua vim.snippet.jump(1)<CR>" or "<Tab>")
end

local KEYS = {
  { "i", "<Tab>", tab, "accept ghost text, or the menu's next word" },
  {
    "i",
    "<C-Right>",
    function()
      return ghost.keys("word") or vim.keycode("<C-Right>")
    end,
    "accept one word of ghost text",
  },
  {
    "n",
    "z=",
    function()
      return vim.wo.spell and "z=" or vim.keycode("<Cmd>LmLsp alternatives<CR>")
    end,
    "alternatives for this word",
  },
}

local function unmap(buffer)
  for _, mode in ipairs({ "i", "n" }) do
    for _, mapping in ipairs(vim.api.nvim_buf_get_keymap(buffer, mode)) do
      if vim.startswith(mapping.desc or "", DESCRIPTION) then
        vim.keymap.del(mode, mapping.lhs, { buffer = buffer })
      end
    end
  end
end

--- Done again and again, since the user or a lazy plugin may map a key at any time.
local function map_free_keys()
  local buffer = vim.api.nvim_get_current_buf()
  unmap(buffer)
  for _, key in ipairs(vim.g.lm_lsp_keys == false and {} or KEYS) do
    local mode, lhs, action, description = unpack(key)
    local existing = vim.fn.maparg(lhs, mode, false, true)
    if not next(existing) or vim.startswith(existing.desc or "", "vim.snippet.jump") then
      local options = { buffer = buffer, expr = true, replace_keycodes = false }
      options.desc = DESCRIPTION .. description
      vim.keymap.set(mode, lhs, action, options)
    end
  end
end

local function group(buffer)
  return vim.api.nvim_create_augroup("lm-lsp.buffer." .. buffer, { clear = true })
end

function M.attach(client, buffer)
  local id = group(buffer)
  local function on(events, callback)
    vim.api.nvim_create_autocmd(events, {
      group = id,
      buffer = buffer,
      callback = function()
        callback(client, buffer)
      end,
    })
  end
  on({ "TextChangedI", "TextChangedP", "CursorMovedI", "InsertEnter" }, ghost.update)
  on({ "InsertLeave", "BufLeave" }, ghost.hide)
  on("InsertCharPre", menu.typed)
  on({ "TextChanged", "TextChangedI", "TextChangedP", "BufWinEnter", "WinScrolled" }, function()
    surprise.refresh(buffer)
  end)
  on({ "BufEnter", "InsertEnter", "InsertLeave", "CmdlineLeave" }, function()
    vim.schedule(function()
      if vim.api.nvim_get_current_buf() == buffer and client.attached_buffers[buffer] then
        map_free_keys()
      end
    end)
  end)
  vim.api.nvim_buf_call(buffer, map_free_keys)
  surprise.refresh(buffer)
end

function M.detach(buffer)
  vim.api.nvim_del_augroup_by_id(group(buffer))
  if vim.api.nvim_buf_is_valid(buffer) then
    unmap(buffer)
    ghost.hide(nil, buffer)
    surprise.clear(buffer)
  end
end

return M
