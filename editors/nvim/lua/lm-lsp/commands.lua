-- The subcommands of :LmLsp.
local client = require("lm-lsp.client")
local settings = require("lm-lsp.settings")

local M = {}

local CHOICES = {
  sensitivity = { "low", "normal", "high" },
  dialect = { "any", "US", "GB", "CA", "AU" },
  device = { "cpu", "cuda", "mps", "auto" },
}

local function toggle(name)
  if settings.switches[name] == nil then
    local names = table.concat(vim.fn.sort(vim.tbl_keys(settings.switches)), ", ")
    return vim.notify("lm-lsp: toggle one of " .. names, vim.log.levels.ERROR)
  end
  settings.update({ [name] = not settings.is_on(name) })
  vim.notify(("lm-lsp: %s is %s"):format(name, settings.is_on(name) and "on" or "off"))
end

local function attached(action)
  return function()
    if not client.of(0) then
      return vim.notify("lm-lsp: not running in this buffer. See :checkhealth lm-lsp")
    end
    action(client.of(0))
  end
end

local function on_project(command)
  return attached(function(server)
    local params = { command = command, arguments = { vim.uri_from_bufnr(0) } }
    server:request("workspace/executeCommand", params, function(error, message)
      vim.notify("lm-lsp: " .. (error and error.message or message))
    end)
  end)
end

local subcommands = {
  learn = on_project("lm-lsp.learn"),
  forget = on_project("lm-lsp.forget"),
  alternatives = attached(require("lm-lsp.alternatives").pick),
  install = require("lm-lsp.install").run,
  restart = client.restart,
  stop = client.stop,
  toggle = toggle,
  surprise = function()
    toggle("surpriseMap")
  end,
  status = attached(function()
    vim.notify(require("lm-lsp").status())
  end),
  log = function()
    vim.cmd.tabedit(vim.fn.fnameescape(vim.lsp.log.get_filename()))
  end,
  set = function(name, ...)
    local value = table.concat({ ... }, " ")
    if not name then
      return vim.print(settings.all())
    elseif value == "true" or value == "false" then
      return settings.update({ [name] = value == "true" })
    end
    settings.update({ [name] = value == "" and vim.NIL or value })
  end,
}

function M.run(arguments)
  local subcommand = subcommands[arguments[1] or "status"]
  if not subcommand then
    return vim.notify("lm-lsp: no such command. See :help :LmLsp", vim.log.levels.ERROR)
  end
  subcommand(unpack(arguments, 2))
end

function M.complete(lead, line)
  local words = vim.split(line:gsub("^.-Lm%a*%s+", ""), "%s+")
  local switches, options = vim.tbl_keys(settings.switches), {}
  if #words == 1 then
    options = vim.tbl_keys(subcommands)
  elseif #words == 2 and words[1] == "toggle" then
    options = switches
  elseif #words == 2 and words[1] == "set" then
    options = vim.list_extend(switches, { "model", "reranker", unpack(vim.tbl_keys(CHOICES)) })
  elseif #words == 3 and words[1] == "set" then
    local is_path = words[2] == "model" or words[2] == "reranker"
    options = CHOICES[words[2]] or (is_path and vim.fn.getcompletion(lead, "file")) or { "true", "false" }
  end
  return vim.fn.sort(vim.tbl_filter(function(option)
    return vim.startswith(option, lead)
  end, options))
end

return M
