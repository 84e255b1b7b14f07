-- Each function only builds an envelope. It takes effect when a stage returns it: see run/flow.ts.
local function envelope(kind, data) return { _aipack_ = { kind = kind, data = data } } end

return {
  skip = function(reason) return envelope("Skip", { reason = reason }) end,
  before_all_response = function(data) return envelope("BeforeAllResponse", data) end,
  data_response = function(data) return envelope("DataResponse", data) end,
  redo_run = function() return envelope("Redo") end,
}
