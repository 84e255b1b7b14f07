-- Lua's io library, on the real machine. Buffering is done here, and lua/system.ts moves the bytes.
local call = ...

local BUFFER_BYTES = 65536
local io, File, open_files = {}, {}, {}
local FileType = { __index = File, __name = "FILE*" }

local function wrap(id, fault, code)
  if not id then return nil, fault, code end
  local file = setmetatable({ id = id, ahead = "", at = 1, unsent = {}, unsent_bytes = 0 }, FileType)
  open_files[file] = true
  return file
end

local function check(file)
  if not io.type(file) then error("bad argument #1 (FILE* expected, got " .. type(file) .. ")", 3) end
  if not file.id then error("attempt to use a closed file", 3) end
end

local function send(file)
  if file.unsent_bytes == 0 then return true end
  local bytes = table.concat(file.unsent)
  file.unsent, file.unsent_bytes = {}, 0
  return call("io.write", file.id, bytes)
end

local function unread_bytes(file) return #file.ahead - file.at + 1 end

local function take(file, count)
  local bytes = file.ahead:sub(file.at, file.at + count - 1)
  file.at = file.at + #bytes
  return bytes
end

--- Reads more, at least as much again as is held, so that a long line costs no more than its length.
local function fetch(file)
  local bytes, fault, code = call("io.read", file.id, math.max(BUFFER_BYTES, unread_bytes(file)))
  file.fault = fault and { fault, code }
  if not bytes or bytes == "" then return false end
  file.ahead, file.at = file.ahead:sub(file.at) .. bytes, 1
  return true
end

local function read_count(file, count)
  while unread_bytes(file) < math.max(count, 1) and fetch(file) do end
  return unread_bytes(file) > 0 and take(file, math.min(count, unread_bytes(file))) or nil
end

local function read_line(file, keep_end)
  local stop = file.ahead:find("\n", file.at, true)
  while not stop and fetch(file) do stop = file.ahead:find("\n", file.at, true) end
  if not stop then return unread_bytes(file) > 0 and take(file, unread_bytes(file)) or nil end
  local line = take(file, stop - file.at + 1)
  return keep_end and line or line:sub(1, -2)
end

local function read_number(file)
  while not file.ahead:find("%S%s", file.at) and fetch(file) do end
  take(file, #file.ahead:match("^%s*", file.at))
  local numeral = file.ahead:match("^[+-]?0[xX]%x+", file.at)
    or file.ahead:match("^[+-]?%d*%.?%d*[eE][+-]?%d+", file.at)
    or file.ahead:match("^[+-]?%d*%.?%d*", file.at)
  return tonumber(take(file, #numeral))
end

local function read_one(file, format)
  if type(format) == "number" then return read_count(file, format) end
  local kind = tostring(format):match("^%*?(.)")
  if kind == "l" or kind == "L" then return read_line(file, kind == "L") end
  if kind == "n" then return read_number(file) end
  if kind == "a" then return read_count(file, math.maxinteger) or "" end
  error("bad argument to 'read' (invalid format)", 3)
end

function File:read(...)
  check(self)
  send(self)
  local values = select("#", ...) == 0 and { "l" } or { ... }
  for index, format in ipairs(values) do
    values[index] = read_one(self, format)
    if self.fault then return nil, table.unpack(self.fault) end
    if values[index] == nil then return table.unpack(values, 1, index) end
  end
  return table.unpack(values)
end

function File:write(...)
  check(self)
  if unread_bytes(self) > 0 then self:seek("cur") end
  for index = 1, select("#", ...) do
    local value = select(index, ...)
    if type(value) ~= "string" and type(value) ~= "number" then
      error("bad argument #" .. index .. " to 'write' (string expected, got " .. type(value) .. ")", 2)
    end
    table.insert(self.unsent, tostring(value))
    self.unsent_bytes = self.unsent_bytes + #self.unsent[#self.unsent]
  end
  if self.standard or self.unsent_bytes >= BUFFER_BYTES then
    local ok, fault, code = send(self)
    if not ok then return nil, fault, code end
  end
  return self
end

function File:seek(whence, offset)
  check(self)
  send(self)
  whence, offset = whence or "cur", offset or 0
  if whence == "cur" then offset = offset - unread_bytes(self) end
  self.ahead, self.at = "", 1
  return call("io.seek", self.id, whence, offset)
end

function File:flush()
  check(self)
  local ok, fault, code = send(self)
  if ok then ok, fault, code = call("io.flush", self.id) end
  return ok and self, fault, code
end

function File:close()
  check(self)
  if self.standard then return nil, "cannot close standard file" end
  local id, ok, fault, code = self.id, send(self)
  self.id, open_files[self] = nil, nil
  if not ok then return nil, fault, code end
  return call("io.close", id)
end

function File:setvbuf() return true end

local function lines(file, close_at_end, ...)
  local formats = { ... }
  return function()
    local values = table.pack(file:read(table.unpack(formats)))
    if values[1] == nil and values[2] then error(values[2], 2) end
    if values[1] == nil and close_at_end then file:close() end
    return table.unpack(values, 1, values.n)
  end
end

function File:lines(...) return lines(self, false, ...) end

function FileType.__tostring(file) return file.id and "file (" .. file.id .. ")" or "file (closed)" end

--- A file that an error leaves unfinished is dropped.
function FileType.__close(file, fault)
  if not file.id then return end
  if fault == nil then file:close() else file.id, open_files[file] = nil, nil end
end

function io.type(file)
  if getmetatable(file) ~= FileType then return nil end
  return file.id and "file" or "closed file"
end

function io.open(path, mode) return wrap(call("io.open", path, mode)) end
function io.popen(command, mode) return wrap(call("io.popen", command, mode)) end
function io.tmpfile() return wrap(call("io.tmpfile")) end

for _, name in ipairs({ "stdin", "stdout", "stderr" }) do
  io[name] = wrap(call("io.standard", name))
  io[name].standard, open_files[io[name]] = true, nil
end

local default = { r = io.stdin, w = io.stdout }

local function choose(mode, file)
  if type(file) == "string" then file = assert(io.open(file, mode)) end
  default[mode] = file or default[mode]
  return default[mode]
end

function io.input(file) return choose("r", file) end
function io.output(file) return choose("w", file) end
function io.read(...) return default.r:read(...) end
function io.write(...) return default.w:write(...) end
function io.flush() return default.w:flush() end
function io.close(file) return (file or default.w):close() end

function io.lines(path, ...)
  if path == nil then return lines(default.r, false, ...) end
  local file = assert(io.open(path))
  return lines(file, true, ...), nil, nil, file
end

local function close_files()
  for file in pairs(open_files) do
    local ok, fault, code = file:close()
    if not ok and fault ~= "exit" and fault ~= "signal" then error(fault .. " (" .. code .. ")", 0) end
  end
end

return io, close_files
