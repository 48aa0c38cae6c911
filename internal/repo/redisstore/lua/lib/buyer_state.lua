-- include: sale_state

-- The fields of a buyer in the hash of a sale:
--   <buyer id>         '<unused token>', followed after the first attempt by
--                      ' <units queued or won> <latest token> <latest record>'
--   <token><buyer id>  the record of an earlier attempt
-- A token is a purchase token in hex, which is also the attempt id. A record is 'queued <item number> <quantity>',
-- 'won' or 'lost <reason>'.

local TOKEN_LENGTH = 32

-- Returns the unused token of buyer_id, or ''. If the buyer has made an attempt, it also returns unit_count,
-- latest_token and latest_record. load_sale must have read buyer_id.
local function get_buyer(sale, buyer_id)
  local value = sale.buyer_fields[buyer_id] or ''
  if #value <= TOKEN_LENGTH then return value end
  return string.match(value, '^(%x*) (%d+) (%x+) (.*)$')
end

-- Stores the values that get_buyer returns.
local function set_buyer(sale, buyer_id, unused_token, unit_count, latest_token, latest_record)
  local value = unused_token
  if latest_token then value = unused_token .. ' ' .. unit_count .. ' ' .. latest_token .. ' ' .. latest_record end
  sale.buyer_fields[buyer_id] = value
  queue_sale_field(sale, buyer_id, value)
end

local function set_earlier_record(sale, buyer_id, token, record)
  local field_name = token .. buyer_id
  sale.buyer_fields[field_name] = record
  queue_sale_field(sale, field_name, record)
end

-- Returns the record of the attempt that used token, or a false value if there is none. latest_token and latest_record
-- come from get_buyer.
local function find_attempt_record(sale, buyer_id, token, latest_token, latest_record)
  if not latest_token then return nil end
  if token == latest_token then return latest_record end
  local field_name = token .. buyer_id
  return sale.buyer_fields[field_name] or redis.call('HGET', sale.state_key, field_name)
end
