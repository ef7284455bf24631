-- Types into a real Neovim. Run with `nvim --clean -l e2e.lua`, with lm-lsp on PATH.
local repository = vim.fs.normalize(vim.fn.fnamemodify(arg[0], ":p:h") .. "/../../..")
vim.env.XDG_CONFIG_HOME, vim.env.XDG_DATA_HOME = vim.fn.tempname(), vim.fn.tempname()
local child, passed, failed = nil, 0, 0

local function lua(code, ...)
  return vim.rpcrequest(child, "nvim_exec_lua", code, { ... })
end

local function keys(text)
  vim.rpcrequest(child, "nvim_input", text)
end

local function expect(expression, wanted)
  local seen
  local ok = vim.wait(tonumber(vim.env.PATIENCE_MS) or 60000, function()
    if not vim.rpcrequest(child, "nvim_get_mode").blocking then
      seen = lua("return " .. expression)
    end
    return vim.deep_equal(seen, wanted)
  end, 30)
  if not ok then
    error(("%s is %s, not %s"):format(expression, vim.inspect(seen), vim.inspect(wanted)), 2)
  end
end

local HELPERS = [[
  messages = {}
  vim.notify = function(message) table.insert(messages, message) end
  vim.ui.select = function(items, options, choose)
    for _, item in ipairs(items) do
      if options.format_item(item):find(wanted) then return choose(item) end
    end
  end
  function text() return table.concat(vim.fn.getline(1, "$"), "\n") end
  function flagged()
    return vim.tbl_map(function(d)
      return vim.fn.getline(d.lnum + 1):sub(d.col + 1, d.end_col)
    end, vim.diagnostic.get(0))
  end
  local function marks(name)
    local namespace = vim.api.nvim_create_namespace("lm-lsp." .. name)
    return vim.api.nvim_buf_get_extmarks(0, namespace, 0, -1, { details = true })
  end
  function ghost() return marks("ghost")[1] and marks("ghost")[1][4].virt_text[1][1] or "" end
  function shaded(word)
    return vim.iter(marks("surprise")):any(function(mark)
      return vim.fn.getline(mark[2] + 1):sub(mark[3] + 1, mark[4].end_col) == word
    end)
  end
  function floating()
    for _, window in ipairs(vim.api.nvim_list_wins()) do
      if vim.api.nvim_win_get_config(window).relative ~= "" then
        return table.concat(vim.fn.getbufline(vim.fn.winbufnr(window), 1, "$"), " ")
      end
    end
    return ""
  end
  function ready() return require("lm-lsp").status():find("LSTM%) on cpu") ~= nil end
]]

local function scenario(name, configuration, run)
  child = vim.fn.jobstart({ vim.v.progpath, "--embed", "--headless", "--clean", "-n" }, { rpc = true })
  lua(HELPERS .. configuration)
  lua("vim.opt.runtimepath:prepend(...); vim.cmd('runtime plugin/lm-lsp.lua')", repository)
  local ok, problem = pcall(function()
    run()
    expect("vim.v.errmsg", "")
  end)
  vim.fn.jobstop(child)
  passed, failed = passed + (ok and 1 or 0), failed + (ok and 0 or 1)
  io.write(ok and "ok    " or "FAIL  ", name, ok and "" or ": " .. problem, "\n")
end

local function open(line)
  local path = vim.fn.tempname() .. ".md"
  vim.fn.writefile({ line }, path)
  lua("vim.cmd.edit(...)", path)
  expect("ready()", true)
end

local function fix_first_finding(title)
  lua("wanted = ...; vim.fn.cursor(1, vim.diagnostic.get(0)[1].col + 1)", title)
  keys("gra")
  expect("flagged()", {})
end

scenario("findings, hover, fixes and alternatives", "", function()
  open("🎉 We did not recieve the big parcel.")
  expect("flagged()", { "recieve" })
  keys("frK")
  expect("floating():find('misspelling') ~= nil", true)
  fix_first_finding("'receive'")
  lua("wanted = '^large .*%d+%%'")
  keys("fbz=")
  expect("text()", "🎉 We did not receive the large parcel.")
  expect("messages", {})
end)

scenario("a word is added to the dictionary from a LaTeX file", "", function()
  keys(":edit " .. vim.fn.tempname() .. ".tex<CR>i\\emph{We did not acheive} $teh$ it.<Esc>")
  expect("flagged()", { "acheive" })
  fix_first_finding("your dictionary")
  expect("text()", "\\emph{We did not acheive} $teh$ it.")
end)

scenario("learning from the project, and forgetting it", "", function()
  open("We restart the quorbler. They oil the quorbler. You see the quorbler.")
  keys(":LmLsp learn<CR>")
  expect("require('lm-lsp').status():find('+ learned') ~= nil", true)
  keys(":LmLsp forget<CR>")
  expect("ready()", true)
  expect("{ messages[1]:match('Learned'), messages[2]:match('Forgot') }", { "Learned", "Forgot" })
end)

scenario("ghost text, the menu and Enter", "", function()
  open("🎉 She is looking")
  keys("A forw")
  expect("ghost():sub(1, 6)", "ard to")
  keys("<C-Right>")
  expect("text()", "🎉 She is looking forward")
  expect("ghost():sub(1, 3)", " to")
  keys("<Tab>")
  expect("text():sub(1, 30)", "🎉 She is looking forward to")
  keys("<Esc>ccWe drank a cup of co")
  expect("vim.fn.pumvisible()", 1)
  keys("<CR>")
  expect("text()", "We drank a cup of co\n")
  keys("<BS>f")
  expect("vim.fn.pumvisible()", 1)
  keys("<C-n> now")
  expect("text()", "We drank a cup of coffee now")
end)

scenario("the surprise map keeps up with typing", "", function()
  open("🎉 We ate a bowl of gravel.")
  keys(":LmLsp surprise<CR>")
  expect("{ shaded('gravel'), shaded('of') }", { true, false })
  keys("fgK")
  expect("floating():find('probability of 1 in .* Expected: ') ~= nil", true)
  keys("A Then we drank a glass of trombone.")
  expect("shaded('trombone')", true)
  keys("<Esc>:LmLsp surprise<CR>")
  expect("shaded('gravel')", false)
end)

scenario("settings change without a restart", "", function()
  open("We did not recieve it. Thank you very")
  expect("flagged()", { "recieve" })
  keys(":LmLsp toggle diagnostics<CR>A mu")
  expect("{ flagged(), ghost():sub(1, 2) }", { {}, "ch" })
  lua("require('lm-lsp').setup({ ghostText = false, diagnostics = true })")
  keys("<BS>")
  expect("ghost()", "")
  keys("uch.<Esc>")
  expect("flagged()", { "recieve" })
  expect("vim.fn.getcompletion('LmLsp s', 'cmdline')", { "set", "status", "stop", "surprise" })
  expect("vim.fn.getcompletion('LmLsp set sensitivity h', 'cmdline')", { "high" })
end)

scenario("unnamed buffers, side by side and then saved", "", function()
  keys("i🎉 We did not recieve it.<Esc>")
  expect("flagged()", { "recieve" })
  keys(":new<CR>iI beleive it.<Esc>")
  expect("flagged()", { "beleive" })
  fix_first_finding("'believe'")
  expect("text()", "I believe it.")
  keys(":bwipeout!<CR>")
  lua("vim.cmd.write(...)", vim.fn.tempname() .. ".md")
  expect("#vim.lsp.get_clients() == 1 and not vim.lsp.get_clients()[1].config.unnamed", true)
  expect("flagged()", { "recieve" })
end)

local USERS_OWN = "vim.keymap.set('i', '<Tab>', 'mine'); package.loaded.cmp = {}"
scenario("the user's keys and completion plugin are left alone", USERS_OWN, function()
  open("Thank you very")
  keys("A mu")
  expect("ghost():sub(1, 2)", "ch")
  vim.wait(400)
  expect("vim.fn.pumvisible()", 0)
  keys("<Tab>")
  expect("text()", "Thank you very mumine")
end)

scenario("a crash gives one message, and a restart cures it", "", function()
  open("We did not recieve it.")
  lua("vim.uv.kill(vim.api.nvim_get_proc_children(vim.fn.getpid())[1], 'sigkill')")
  expect("#messages == 1 and messages[1]:find(':LmLsp restart') ~= nil", true)
  expect("flagged()", {})
  keys(":LmLsp restart<CR>")
  expect("{ flagged(), #messages }", { { "recieve" }, 1 })
  lua("vim.cmd('checkhealth lm-lsp')")
  expect("text():find('LSTM%) on cpu') ~= nil", true)
  expect("pcall(vim.cmd.help, 'lm-lsp-keys') == true", true)
end)

local MISSING = "vim.lsp.config('lm_lsp', { cmd = { 'no-such-server' } })"
scenario("a missing server gives one message with the cure", MISSING, function()
  keys(":edit one.md<CR>:edit two.txt<CR>ix<Esc>")
  expect("text()", "x")
  expect("#messages == 1 and messages[1]:find(':LmLsp install') ~= nil", true)
end)

io.write(("%d passed, %d failed\n"):format(passed, failed))
os.exit(failed == 0 and 0 or 1)
