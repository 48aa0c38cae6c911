-- Looks up the records of attempts.
--
-- KEYS     the keys of each sale (see lib/sale_state.lua)
-- ARGV[1]  per request: buyer id, token ('' for the buyer's latest attempt)
-- Reply    a line per request: '<token> <record>', 'none' or 'unavailable'

-- include: batch
-- include: sale_state
-- include: sale_readiness
-- include: buyer_state

local REQUEST_SIZE = 2
local BUYER_ID_OFFSET, TOKEN_OFFSET = 0, 1

local function get_attempt_result(sale, buyer_id, token)
  local _, _, latest_token, latest_record = get_buyer(sale, buyer_id)
  if token == '' then token = latest_token end
  local record = find_attempt_record(sale, buyer_id, token, latest_token, latest_record)
  if not record then return 'none' end
  return token .. ' ' .. record
end

local function handle_sale(sale)
  local buyer_ids = get_argument_column(sale, BUYER_ID_OFFSET, REQUEST_SIZE)
  if not load_ready_sale(sale, buyer_ids) then return reply_unavailable(sale, REQUEST_SIZE) end
  local replies = sale.batch.replies
  for index = sale.first_index, sale.last_index, REQUEST_SIZE do
    local buyer_id, token = ARGUMENTS[index + BUYER_ID_OFFSET], ARGUMENTS[index + TOKEN_OFFSET]
    replies[#replies + 1] = get_attempt_result(sale, buyer_id, token)
  end
end

local batch = new_batch()
for_each_sale(batch, handle_sale)
return flush_and_reply(batch)
