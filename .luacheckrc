-- Configuration for `luacheck internal/repo/redisstore/lua`, run from the repository root.
--
-- The Go loader prepends the libraries that a file names in `-- include: <library>` lines. luacheck reads one file at
-- a time, so this configuration declares the top-level locals of those libraries as the file's read-only globals.
-- A name from a library that the file does not include directly is reported as undefined.

local lfs = require('lfs')

local LUA_ROOT = 'internal/repo/redisstore/lua/'

std = 'lua51'
read_globals = {'redis', 'cjson', 'KEYS', 'ARGV'}
max_line_length = 120

local function list_lua_files(directory)
  local paths = {}
  for name in lfs.dir(directory) do
    if name:match('%.lua$') then table.insert(paths, directory .. '/' .. name) end
  end
  return paths
end

local function list_top_level_locals(path)
  local names = {}
  for line in io.lines(path) do
    local declaration = line:match('^local function ([%w_]+)') or line:match('^local ([%w_, ]+)') or ''
    for name in declaration:gmatch('[%w_]+') do table.insert(names, name) end
  end
  return names
end

-- Declares the names that the file at path imports. Its libraries may leave unused (warning 211) those that it mentions.
local function declare_includes(path)
  local file = assert(io.open(path))
  local source = file:read('*a')
  file:close()
  files[path].read_globals = {}
  for library in source:gmatch('%-%- include: ([%w_]+)\n') do
    local library_path = LUA_ROOT .. 'lib/' .. library .. '.lua'
    files[library_path].ignore = files[library_path].ignore or {}
    for _, name in ipairs(list_top_level_locals(library_path)) do
      table.insert(files[path].read_globals, name)
      if source:find('%f[%w_]' .. name .. '%f[^%w_]') then table.insert(files[library_path].ignore, '211/' .. name) end
    end
  end
end

for _, directory in ipairs({'lib', 'scripts'}) do
  for _, path in ipairs(list_lua_files(LUA_ROOT .. directory)) do declare_includes(path) end
end
