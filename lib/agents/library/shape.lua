local shape = {}

local function a_table(value, what)
  if not is_table(value) then error(("aip.shape: %s must be a table, not %s"):format(what, type(value)), 0) end
  return value
end

local function names_in(names)
  for index, name in ipairs(a_table(names, "the list of names")) do
    if type(name) ~= "string" then error(("aip.shape: name %d must be a string, not %s"):format(index, type(name)), 0) end
  end
  return names
end

local function map(items, what, change)
  local changed = {}
  for index, item in ipairs(a_table(items, what)) do changed[index] = change(item) end
  return changed
end

local function sorted_names(record)
  local names = {}
  for key in pairs(record) do
    if type(key) == "string" then names[#names + 1] = key end
  end
  table.sort(names)
  return names
end

function shape.to_record(names, values)
  local record = {}
  a_table(values, "a row")
  for index, name in ipairs(names_in(names)) do record[name] = values[index] end
  return record
end

function shape.to_records(names, rows)
  return map(rows, "the rows", function(row) return shape.to_record(names, row) end)
end

function shape.record_to_values(record, names)
  a_table(record, "a record")
  return map(names_in(names or sorted_names(record)), "the names", function(name) return value_or(record[name], null) end)
end

function shape.records_to_value_lists(records, names)
  names_in(names)
  return map(records, "the records", function(record) return shape.record_to_values(record, names) end)
end

function shape.columnar_to_records(columns)
  local records
  for name, values in pairs(a_table(columns, "the columns")) do
    if type(name) ~= "string" then error("aip.shape: a column's name must be a string", 0) end
    records = records or map(values, "a column", function() return {} end)
    if #a_table(values, "a column") ~= #records then error("aip.shape: the columns differ in length", 0) end
    for index, record in ipairs(records) do record[name] = values[index] end
  end
  return records or {}
end

function shape.records_to_columnar(records)
  local columns = {}
  map(records, "the records", function(record) return a_table(record, "a record") end)
  for _, name in ipairs(sorted_names(records[1] or {})) do
    columns[name] = {}
    for index, record in ipairs(records) do
      if record[name] == nil then
        columns[name] = nil
        break
      end
      columns[name][index] = record[name]
    end
  end
  return columns
end

function shape.select_keys(record, keys)
  local selected = {}
  a_table(record, "a record")
  for _, key in ipairs(names_in(keys)) do selected[key] = record[key] end
  return selected
end

function shape.remove_keys(record, keys)
  local removed = 0
  for key in pairs(shape.select_keys(record, keys)) do record[key], removed = nil, removed + 1 end
  return removed
end

function shape.omit_keys(record, keys)
  local copy = aip.lua.merge({}, a_table(record, "a record"))
  shape.remove_keys(copy, keys)
  return copy
end

function shape.extract_keys(record, keys)
  local selected = shape.select_keys(record, keys)
  shape.remove_keys(record, keys)
  return selected
end

return shape
