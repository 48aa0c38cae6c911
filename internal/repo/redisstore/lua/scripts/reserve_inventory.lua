-- Reserves units for purchase attempts. The inventory, the buyers' records and the outbox entry change atomically.
--
-- KEYS     the keys of each sale (see lib/sale_state.lua), then the outbox stream
-- ARGV[1]  per request: buyer id, member key, token, token expiry, the buyer's units that do not count toward the
--          limit, item number, quantity, channel
-- ARGV[2]  the maximum number of queued attempts per sale
-- Reply    a line per request: 'accepted', the record of the attempt that has already used the token, or an error;
--          then, if any attempt was accepted, a line with the id of the outbox entry
--
-- The field 'attempts' of the outbox entry is a JSON array of strings. For each attempt it holds the sale id, buyer id,
-- token, item number, quantity and channel.

-- include: batch
-- include: sale_state
-- include: sale_counters
-- include: sale_readiness
-- include: sale_checks
-- include: buyer_state
-- include: waiting_room_state

local REQUEST_SIZE = 8
local BUYER_ID_OFFSET = 0
local REPLAY_ITEM_NUMBER = 0 -- marks a request that only looks up the attempt of its token
local MAX_BACKLOG = tonumber(ARGV[2])

-- Returns an error reply, or nil if the units can be reserved. counted_units includes the buyer's earlier units.
local function check_reservation(sale, admitted_key, item_number, quantity, counted_units)
  if item_number == REPLAY_ITEM_NUMBER then return 'invalid_request' end
  if counted_units > sale.config[CONFIG_LIMIT_PER_BUYER] then return 'limit_reached' end
  if sale.has_waiting_room and not admitted_key then return 'not_admitted' end
  local stock_error = check_stock(sale, item_number, item_number, quantity)
  if stock_error then return stock_error end
  if sale.inventory[INVENTORY_BACKLOG] >= MAX_BACKLOG then return 'unavailable' end
  return nil
end

-- Handles the request at index, appends an accepted attempt to outbox_values, and returns the reply line.
-- For an accepted attempt in a waiting room it also returns the key whose admission is to be consumed.
local function reserve_inventory(sale, index, window_error, outbox_values)
  local buyer_id, member_key, token, token_expiry, uncounted_units, item_text, quantity_text, channel =
    unpack(ARGUMENTS, index, index + REQUEST_SIZE - 1)
  local unused_token, unit_count, latest_token, latest_record = get_buyer(sale, buyer_id)
  if latest_token then
    local existing_record = find_attempt_record(sale, buyer_id, token, latest_token, latest_record)
    if existing_record then return existing_record end
  end
  if token ~= unused_token or token_expiry <= NOW then return 'path_invalid' end
  if window_error then return window_error end

  -- Arithmetic converts a string to a number faster than tonumber.
  local item_number, quantity = item_text + 0, quantity_text + 0
  local total_units = quantity + (unit_count or 0)
  local admitted_key = sale.has_waiting_room and is_admitted(sale, member_key) and member_key
  local reservation_error = check_reservation(sale, admitted_key, item_number, quantity, total_units - uncounted_units)
  if reservation_error then return reservation_error end

  local inventory = sale.inventory
  local reserved_index, queued_index = RESERVED_OFFSET + 2 * item_number, QUEUED_OFFSET + 2 * item_number
  inventory[reserved_index] = inventory[reserved_index] + quantity
  inventory[queued_index] = inventory[queued_index] + quantity
  inventory[INVENTORY_BACKLOG] = inventory[INVENTORY_BACKLOG] + 1

  local record = 'queued ' .. item_text .. ' ' .. quantity_text
  if latest_token then
    set_earlier_record(sale, buyer_id, latest_token, latest_record)
    set_buyer(sale, buyer_id, '', total_units, token, record)
  else
    set_buyer(sale, buyer_id, '', quantity_text, token, record) -- avoids the slow formatting of total_units
  end

  local length = #outbox_values
  outbox_values[length + 1] = sale.id
  outbox_values[length + 2] = buyer_id
  outbox_values[length + 3] = token
  outbox_values[length + 4] = item_text
  outbox_values[length + 5] = quantity_text
  outbox_values[length + 6] = channel
  return 'accepted', admitted_key
end

-- Marks the admissions of member_keys as consumed. If no unit remains, the other admissions cannot be used, so
-- they restart.
local function consume_admissions(sale, member_keys)
  local entries = get_hash_fields(sale.entries_key, member_keys)
  local entry_updates = {}
  for _, member_key in ipairs(member_keys) do
    local entry = entries[member_key] -- false if the key was evicted, which the next poll detects
    if entry then append_pair(entry_updates, member_key, STATE_CONSUMED .. string.sub(entry, 2)) end
  end
  queue_command(sale.batch, 'HSET', sale.entries_key, entry_updates)
  queue_command(sale.batch, 'ZREM', sale.admissions_key, member_keys)
  local counters = sale.counters
  counters.admitted_count = counters.admitted_count - #member_keys
  counters.bought_count = counters.bought_count + #member_keys
  if get_remaining_stock(sale, 1, get_item_count(sale)) == 0 then
    counters.min_admission_end = NOW + sale.config[CONFIG_ADMISSION_MS]
  end
  save_counters(sale)
end

local function handle_sale(sale, outbox_values)
  local buyer_ids = get_argument_column(sale, BUYER_ID_OFFSET, REQUEST_SIZE)
  if not load_ready_sale(sale, buyer_ids) then return reply_unavailable(sale, REQUEST_SIZE) end
  local accepted_member_keys -- nil unless the sale has a waiting room
  if sale.has_waiting_room then
    load_counters(sale)
    accepted_member_keys = {}
  end

  local window_error = check_sale_window(sale)
  local initial_backlog = sale.inventory[INVENTORY_BACKLOG]
  local replies = sale.batch.replies
  for index = sale.first_index, sale.last_index, REQUEST_SIZE do
    local reply, admitted_key = reserve_inventory(sale, index, window_error, outbox_values)
    replies[#replies + 1] = reply
    if admitted_key then accepted_member_keys[#accepted_member_keys + 1] = admitted_key end
  end

  if sale.inventory[INVENTORY_BACKLOG] == initial_backlog then return end
  if accepted_member_keys then consume_admissions(sale, accepted_member_keys) end
  save_inventory(sale)
end

local batch = new_batch()
local outbox_values = {}
for_each_sale(batch, function(sale) handle_sale(sale, outbox_values) end)
if #outbox_values > 0 then
  local entry_id = redis.call('XADD', KEYS[#KEYS], '*', 'attempts', cjson.encode(outbox_values))
  batch.replies[#batch.replies + 1] = entry_id
end
return flush_and_reply(batch)
