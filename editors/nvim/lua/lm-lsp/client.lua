-- Starts the server, and decides which buffers it serves.
local M = { status = nil, progress = nil }

local NAME = "lm_lsp"
local halted = false -- after a failure or :LmLsp stop, until :LmLsp restart

function M.of(buffer)
  return vim.lsp.get_clients({ name = NAME, bufnr = buffer })[1]
end

local function halt(message)
  if not halted then
    halted = true
    vim.notify("lm-lsp: " .. message, vim.log.levels.WARN)
  end
end

--- The server's command line, or nil if there is no such program.
function M.command()
  local command = vim.deepcopy(vim.lsp.config[NAME].cmd)
  if command[1] == "lm-lsp" and vim.fn.executable("lm-lsp") == 0 then
    command[1] = require("lm-lsp.install").program("lm-lsp")
  end
  return vim.fn.executable(command[1]) == 1 and command or nil
end

local function launcher(command, unnamed)
  return function(dispatchers)
    local on_exit = dispatchers.on_exit
    dispatchers.on_exit = function(code, signal)
      if code ~= 0 or (signal ~= 0 and signal ~= 15) then
        vim.schedule(function()
          halt("the server crashed. Run :LmLsp restart, or :LmLsp log to see why.")
        end)
      end
      on_exit(0, 0) -- or Neovim would add a second message, without the cure
    end
    local rpc = vim.lsp.rpc.start(command, dispatchers)
    return unnamed and require("lm-lsp.unnamed").adapt(rpc) or rpc
  end
end

local function on_progress(error, params, context)
  local work = params.value
  local title = work.title or (M.progress or ""):gsub(" %d+%%$", "")
  M.progress = work.kind ~= "end" and ("%s %d%%"):format(title, work.percentage or 0) or nil
  if vim.startswith(title, "Learning") and M.progress then -- the user asked, and is waiting
    vim.api.nvim_echo({ { "lm-lsp: " .. M.progress } }, false, {})
  end
  vim.cmd.redrawstatus()
  return vim.lsp.handlers["$/progress"](error, params, context)
end

local function start(buffer, unnamed)
  local config = vim.deepcopy(vim.lsp.config[NAME])
  local command = M.command()
  if not command then
    return halt(
      ("the program %q was not found. Run :LmLsp install, or put lm-lsp on your PATH."):format(config.cmd[1])
    )
  end
  config.name, config.cmd = NAME, launcher(command, unnamed)
  config.unnamed, config.root_dir = unnamed, config.root_dir or vim.fn.getcwd()
  -- Ask for pushed diagnostics: Neovim stops pulling for a buffer that is attached a second time,
  -- and 0.11 cannot be told to pull again.
  local before_init = config.before_init
  config.before_init = function(params, ...)
    params.capabilities.textDocument.diagnostic = nil
    return before_init and before_init(params, ...)
  end
  config.handlers = vim.tbl_extend("keep", config.handlers or {}, {
    ["textDocument/publishDiagnostics"] = unnamed and require("lm-lsp.unnamed").show_diagnostics,
    ["$/progress"] = on_progress,
    ["lm-lsp/status"] = function(_, status)
      M.status = status
      vim.cmd.redrawstatus()
    end,
  })
  vim.lsp.start(config, {
    bufnr = buffer,
    -- Every unnamed buffer has the same URI, so each needs a server of its own.
    reuse_client = function(client)
      return client.name == NAME and client.config.unnamed == unnamed and not client:is_stopped()
    end,
  })
end

local function is_prose(buffer, unnamed)
  local filetype = vim.bo[buffer].filetype
  if unnamed and filetype == "" then
    return vim.bo[buffer].modified or vim.startswith(vim.api.nvim_get_mode().mode, "i")
  end
  return vim.list_contains(vim.lsp.config[NAME].filetypes, filetype)
end

--- Attach, detach or reattach, as the buffer's name and type now call for.
function M.consider(buffer)
  if halted or not vim.api.nvim_buf_is_loaded(buffer) or vim.bo[buffer].buftype ~= "" then
    return
  end
  local unnamed = vim.api.nvim_buf_get_name(buffer) == "" and buffer or nil
  local identity = tostring(unnamed) .. vim.bo[buffer].filetype
  local client = M.of(buffer)
  if client and vim.b[buffer].lm_lsp_identity == identity then
    return
  elseif client then
    vim.lsp.buf_detach_client(buffer, client.id)
  end
  if is_prose(buffer, unnamed) then
    vim.b[buffer].lm_lsp_identity = identity
    start(buffer, unnamed)
  end
end

function M.stop()
  halted, M.status, M.progress = true, nil, nil
  for _, client in ipairs(vim.lsp.get_clients({ name = NAME })) do
    for buffer in pairs(client.attached_buffers) do
      vim.lsp.buf_detach_client(buffer, client.id)
    end
    client:stop()
  end
end

function M.restart()
  M.stop()
  halted = false
  vim.tbl_map(M.consider, vim.api.nvim_list_bufs())
end

vim.api.nvim_create_autocmd({ "LspAttach", "LspDetach" }, {
  group = vim.api.nvim_create_augroup("lm-lsp.client", {}),
  callback = function(event)
    local client = vim.lsp.get_client_by_id(event.data.client_id)
    if not client or client.name ~= NAME then
      return
    elseif event.event == "LspAttach" then
      return require("lm-lsp.buffer").attach(client, event.buf)
    end
    require("lm-lsp.buffer").detach(event.buf)
    vim.schedule(function()
      if client.config.unnamed and not next(client.attached_buffers) then
        client:stop()
      end
    end)
  end,
})

return M
