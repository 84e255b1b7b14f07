-- Sets up a fresh state and runs one stage in it. Returns true and the stage's value, or false, a message and a line.
local host, null, code, file, ctx, variables = ...

local native = {
  gsub = string.gsub,
  sort = table.sort,
  resume = coroutine.resume,
  yield = coroutine.yield,
  getinfo = debug.getinfo,
}
debug.setmetatable(null, { __tostring = function() return "null" end })
debug, package.loaded.debug = nil, nil

local function raise_or_return(ok, ...)
  if not ok then error(... or "this call has to wait, which Lua cannot do here", 2) end
  return ...
end

local function wait_if_asked(ok, ...)
  if ok == nil then return raise_or_return(native.yield()) end
  return raise_or_return(ok, ...)
end

local function call(name, ...) return wait_if_asked(host(name, ...)) end

local function library(name, ...) return load(call("library", name), name, "b")(call, ...) end

-- The globals of AIPACK.

_G.null, Null, NULL, CTX = null, null, null, ctx

function is_null(value) return value == nil or value == null end
function is_not_null(value) return not is_null(value) end
function is_table(value) return type(value) == "table" end
function is_list(value) return is_table(value) and value[1] ~= nil end
function is_object(value) return is_table(value) and value[1] == nil end

function nil_if_null(value)
  if value == null then return nil end
  return value
end

function value_or(...)
  local values = table.pack(...)
  for index = 1, values.n - 1 do
    if not is_null(values[index]) then return values[index] end
  end
  return values[values.n]
end

--- A table whose members are each made at first use. `module` is nil for the table of modules.
local function on_demand(module, make)
  return setmetatable({}, {
    __index = function(self, name)
      if type(name) == "string" then self[name] = make(name) end
      return rawget(self, name)
    end,
    __pairs = function(self)
      for _, name in ipairs(call("names", module)) do self[name] = self[name] end
      return next, self
    end,
  })
end

aip = on_demand(nil, function(module)
  local language = call("language", module)
  if language ~= "host" then return language and library(module) end
  return on_demand(module, function(name)
    local member, full = call("member", module, name), "aip." .. module .. "." .. name
    if member ~= true then return member end
    return function(...) return call(full, ...) end
  end)
end)
utils = aip

function print(...)
  local values = table.pack(...)
  for index = 1, values.n do
    local value = values[index]
    local is_plain = is_table(value) and not (is_table(getmetatable(value)) and getmetatable(value).__tostring)
    values[index] = is_plain and aip.lua.dump(value) or tostring(value)
  end
  call("print", table.concat(values, "\n"))
end

-- Lua's own io and os would see only the memory of WebAssembly.

local close_files

--- Most stages never use it, so it is filled when one does.
local function filled(io)
  local made
  made, close_files = library("io")
  setmetatable(io, nil)
  for name, value in pairs(made) do
    if io[name] == nil then io[name] = value end
  end
  return io
end

io = setmetatable({}, {
  __index = function(self, name) return filled(self)[name] end,
  __pairs = function(self) return next, filled(self) end,
})
package.loaded.io = io

for _, name in ipairs({ "execute", "exit", "getenv", "remove", "rename", "tmpname" }) do
  os[name] = function(...) return call("os." .. name, ...) end
end

-- A call that waits cannot be made under a function written in C, so those that call back are written here.

function loadfile(path, mode, ...)
  local source, fault = call("read_chunk", path)
  if not source then return nil, fault end
  return load(source, "@" .. path, mode, ...)
end

function dofile(path) return assert(loadfile(path))() end

package.path = "./?.lua;./?/init.lua"

function require(name)
  if package.loaded[name] then return package.loaded[name] end
  local loader, path = package.preload[name], ":preload:"
  if not loader then
    path = call("find_module", name, package.path)
    loader = assert(loadfile(path))
  end
  local value = loader(name, path)
  if value ~= nil then package.loaded[name] = value end
  if package.loaded[name] == nil then package.loaded[name] = true end
  return package.loaded[name], path
end

function string.gsub(text, pattern, replace, most)
  if type(replace) ~= "function" then return native.gsub(text, pattern, replace, most) end
  local found, index = {}, 0
  local _, count = native.gsub(text, pattern, function(...) found[#found + 1] = { ... } end, most)
  for match = 1, count do found[match] = replace(table.unpack(found[match])) end
  return native.gsub(text, pattern, function()
    index = index + 1
    return found[index]
  end, most)
end

local function merge_sort(items, first, last, before)
  if first >= last then return end
  local middle = (first + last) // 2
  merge_sort(items, first, middle, before)
  merge_sort(items, middle + 1, last, before)
  local left, taken, right = table.move(items, first, middle, 1, {}), 1, middle + 1
  for place = first, last do
    if taken > middle - first + 1 then return end
    if right <= last and before(items[right], left[taken]) then
      items[place], right = items[right], right + 1
    else
      items[place], taken = left[taken], taken + 1
    end
  end
end

function table.sort(items, before)
  if type(before) ~= "function" or not is_table(items) then return native.sort(items, before) end
  local sorted = table.move(items, 1, #items, 1, {})
  merge_sort(sorted, 1, #items, before)
  table.move(sorted, 1, #items, 1, items)
end

-- An agent's own yields are marked. Any other is a wait, and is passed outwards.

local OWN, stage_thread = {}, coroutine.running()

function coroutine.yield(...)
  if coroutine.running() == stage_thread then error("attempt to yield from outside a coroutine", 2) end
  return native.yield(OWN, ...)
end

local function resumed(thread, ok, ...)
  if not ok or coroutine.status(thread) == "dead" then return ok, ... end
  if rawequal(... or false, OWN) then return true, select(2, ...) end
  if not coroutine.isyieldable() then return resumed(thread, native.resume(thread)) end
  return resumed(thread, native.resume(thread, native.yield()))
end

function coroutine.resume(thread, ...) return resumed(thread, native.resume(thread, ...)) end

function coroutine.wrap(body)
  local thread = coroutine.create(body)
  local function unwrap(ok, ...)
    if not ok then error(..., 0) end
    return ...
  end
  return function(...) return unwrap(coroutine.resume(thread, ...)) end
end

-- The stage. Its variables are its own, and each is copied into Lua only if it is read.

local scope = setmetatable({}, {
  __index = function(self, name)
    if not variables[name] then return _G[name] end
    self[name] = call("variable", name)
    return rawget(self, name)
  end,
  __newindex = function(self, name, value)
    variables[name] = nil
    rawset(self, name, value)
  end,
})

local function located(fault)
  local message = is_table(fault) and (fault.error or fault.message or aip.lua.dump(fault)) or fault
  for level = 2, 200 do
    local frame = native.getinfo(level, "Sl")
    if not frame then break end
    if frame.source == "@" .. file then return { tostring(message), frame.currentline } end
  end
  return { tostring(message) }
end

-- With a variable to close, `return f()` is no tail call, so an error in f still has its line in the stage.
local OPENING = "local __stage <close> = nil; "
local function chunk(start) return load(OPENING .. start .. code, "@" .. file, "t", scope) end

-- As in AIPACK, a stage that is one expression gives its value.
local stage, fault = chunk("return ")
if not stage then stage, fault = chunk("") end
if not stage then return false, fault end

local ok, result = xpcall(function()
  local value = stage()
  if close_files then close_files() end
  return value
end, located)
if ok then return true, result end
if not is_table(result) then return false, result end
return false, result[1], result[2]
