local function key_order(a, b)
  if type(a) == "number" and type(b) == "number" then return a < b end
  if type(a) ~= type(b) then return type(a) < type(b) end
  return tostring(a) < tostring(b)
end

local function dump(value, indent, enclosing)
  if type(value) == "string" then return '"' .. value .. '"' end
  if not is_table(value) then return tostring(value) end
  if enclosing[value] then return "<cycle>" end
  local lines = {}
  for key in pairs(value) do lines[#lines + 1] = key end
  if #lines == 0 then return "{}" end
  table.sort(lines, key_order)
  enclosing[value] = true
  for index, key in ipairs(table.move(lines, 1, #lines, 1, {})) do
    lines[index] = indent .. "  " .. tostring(key) .. " = " .. dump(value[key], indent .. "  ", enclosing)
  end
  enclosing[value] = nil
  return "{\n" .. table.concat(lines, ",\n") .. "\n" .. indent .. "}"
end

local function copy_into(target, source, is_deep)
  for key, value in pairs(source) do
    if is_deep and is_table(value) and is_table(target[key]) then
      copy_into(target[key], value, true)
    else
      target[key] = value
    end
  end
end

local function merger(name, is_deep)
  return function(...)
    local tables = table.pack(...)
    for index = 1, math.max(tables.n, 1) do
      if not is_table(tables[index]) and (index == 1 or is_not_null(tables[index])) then
        error(("aip.lua.%s: argument %d must be a table, not %s"):format(name, index, type(tables[index])), 2)
      end
      if index > 1 and is_table(tables[index]) then copy_into(tables[1], tables[index], is_deep) end
    end
    return tables[1]
  end
end

return {
  dump = function(value) return dump(value, "", {}) end,
  merge = merger("merge", false),
  merge_deep = merger("merge_deep", true),
}
