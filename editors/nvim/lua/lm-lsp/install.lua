-- Installs the server from this checkout into a private Python environment.
local M = {}

local here = debug.getinfo(1, "S").source:sub(2)
local repository = vim.fs.normalize(vim.fs.joinpath(vim.fn.fnamemodify(here, ":p:h"), "../../../.."))
local PYTHONS = { "python3", "python", "python3.14", "python3.13", "python3.12", "python3.11", "py" }

local function environment()
  return vim.fs.joinpath(vim.fn.stdpath("data"), "lm-lsp", "server")
end

function M.program(name)
  return vim.fs.joinpath(environment(), vim.fn.has("win32") == 1 and "Scripts" or "bin", name)
end

function M.python()
  return vim.iter(PYTHONS):find(function(python)
    local check = { python, "-I", "-c", "import sys; sys.exit(sys.version_info < (3, 11))" }
    return vim.fn.executable(python) == 1 and vim.system(check):wait().code == 0
  end)
end

local function step(title, command, next_step)
  vim.notify("lm-lsp: " .. title)
  vim.system(
    command,
    { text = true },
    vim.schedule_wrap(function(result)
      if result.code == 0 then
        return next_step()
      end
      local output = vim.trim(result.stdout .. result.stderr):sub(-800)
      vim.notify("lm-lsp: the installation failed.\n" .. output, vim.log.levels.ERROR)
    end)
  )
end

function M.run()
  local python = M.python()
  if not python then
    return vim.notify("lm-lsp: install Python 3.11 or newer, then try again.", vim.log.levels.ERROR)
  end
  require("lm-lsp.client").stop()
  -- Isolated, so that no module in the current folder stands in for venv or pip.
  step("making a Python environment (1 of 2)", { python, "-I", "-m", "venv", environment() }, function()
    local pip = { M.program("python"), "-I", "-m", "pip", "install", "--quiet", repository }
    step("installing the server (2 of 2)", pip, function()
      vim.notify("lm-lsp: installed.")
      require("lm-lsp.client").restart()
    end)
  end)
end

return M
