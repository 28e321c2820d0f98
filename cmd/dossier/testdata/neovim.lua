-- Types in a second Neovim that has the manual's set-up, and looks at what that shows.
local set_up = vim.v.argv[vim.fn.index(vim.v.argv, '-u') + 2]
local editor = vim.fn.jobstart({ vim.v.progpath, '--clean', '--headless', '--embed', '-n', '-u', set_up, 'pump.md' },
  { rpc = true })

local function lua(code) return vim.rpcrequest(editor, 'nvim_exec_lua', code, {}) end
local function keys(text) vim.rpcrequest(editor, 'nvim_input', text) end
local function text() return table.concat(lua('return vim.fn.getline(1, "$")'), '\n') end
local function messages() return vim.inspect(lua('return vim.tbl_map(function(d) return d.message end, vim.diagnostic.get(0))')) end
local function menu() return vim.inspect(lua('return vim.tbl_map(function(i) return i.abbr end, vim.fn.complete_info().items)')) end

local function await(shown, wanted)
  local came = vim.wait(30000, function() return shown():find(wanted, 1, true) ~= nil end, 50)
  assert(came, ('no %q in %s\n%s'):format(wanted, shown(), text()))
end

-- pick waits for an entry of the menu, and takes it.
local function pick(label)
  await(menu, '"' .. label .. '"')
  for i, item in ipairs(lua('return vim.fn.complete_info().items')) do
    if item.abbr == label then
      keys(('<C-n>'):rep(i) .. '<C-y>')
      return
    end
  end
end

await(function() return tostring(lua('return #vim.lsp.get_clients({ bufnr = 0 })')) end, '1')

-- A snippet, with one field filled in.
keys('i### HLR-1: 😀<CR><C-x><C-o>')
pick('simple type: enumeration')
await(text, 'The MODE_TYPE type shall be an enumeration of OFF and ON.')
keys('GEAR_TYPE<Esc>')
await(text, 'The GEAR_TYPE type')

-- The menu opens after a space. A comma takes the space back.
keys('Go<CR>### HLR-2<CR>The GEAR parameter shall be of type ')
pick('GEAR_TYPE')
await(text, 'of type GEAR_TYPE')
keys('<Esc>o<CR>### HLR-3<CR>While GEAR is ')
pick('OFF')
await(text, 'GEAR is OFF')
keys(' ')
pick(',')
await(text, 'GEAR is OFF,')

-- An error on unsaved text, and its quick fix.
keys(' the pümp shall set GAER to ON.<Esc>')
await(messages, 'GAER')
lua([[vim.lsp.buf.code_action({ apply = true, filter = function(action) return action.title == 'Write GEAR' end })]])
await(text, 'While GEAR is OFF, the pümp shall set GEAR to ON.')
await(function() return tostring(messages():find('GAER')) end, 'nil')

vim.rpcnotify(editor, 'nvim_command', 'qall!')
vim.fn.jobwait({ editor }, 10000)
print('all went well')
