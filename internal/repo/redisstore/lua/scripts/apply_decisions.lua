-- Stores the database's decisions as the final records of their attempts. It skips a sale that is not cached, because
-- the rebuild of that sale reads the decisions from the database.
--
-- KEYS     the keys of each sale (see lib/sale_state.lua)
-- ARGV[1]  per request: buyer id, token, final record, item number, quantity, the sale's decision count (0 if unknown)
-- Reply    ''

-- include: batch
-- include: sale_state
-- include: sale_counters
-- include: sync_watermark
-- include: buyer_state

local REQUEST_SIZE = 6
local BUYER_ID_OFFSET = 0
local RECORD_WON = 'won'

local function add_reserved_units(inventory, item_number, quantity)
  local reserved_index = RESERVED_OFFSET + 2 * item_number
  inventory[reserved_index] = inventory[reserved_index] + quantity
end

local function remove_queued_attempt(inventory, item_number, quantity)
  local queued_index = QUEUED_OFFSET + 2 * item_number
  inventory[queued_index] = inventory[queued_index] - quantity
  inventory[INVENTORY_BACKLOG] = inventory[INVENTORY_BACKLOG] - 1
end

-- Applies a decision, and returns false if it had already been applied.
local function apply_decision(sale, buyer_id, token, final_record, item_number, quantity)
  -- Fast path, without parsing: the buyer's only attempt has won exactly what it reserved.
  if final_record == RECORD_WON
    and sale.buyer_fields[buyer_id] == ' ' .. quantity .. ' ' .. token .. ' queued ' .. item_number .. ' ' .. quantity
  then
    set_buyer(sale, buyer_id, '', quantity, token, RECORD_WON)
    remove_queued_attempt(sale.inventory, item_number, quantity)
    return true
  end

  local unused_token, unit_count, latest_token, latest_record = get_buyer(sale, buyer_id)
  local stored_record = find_attempt_record(sale, buyer_id, token, latest_token, latest_record)
  -- The queued item and quantity can differ from the decided ones, if a stale replica accepted token a second time.
  local queued_item_number, queued_quantity = string.match(stored_record or '', '^queued (%d+) (%d+)$')
  if stored_record and not queued_quantity then return false end

  local won_quantity = final_record == RECORD_WON and quantity or 0
  add_reserved_units(sale.inventory, item_number, won_quantity)
  unit_count = (unit_count or 0) + won_quantity
  if queued_quantity then
    add_reserved_units(sale.inventory, queued_item_number, -tonumber(queued_quantity))
    remove_queued_attempt(sale.inventory, queued_item_number, queued_quantity)
    unit_count = unit_count - queued_quantity
  end

  -- Tokens sort by the time of issue.
  if token == latest_token then
    latest_record = final_record
  elseif stored_record or (latest_token and token < latest_token) then
    set_earlier_record(sale, buyer_id, token, final_record)
  else
    if latest_token then set_earlier_record(sale, buyer_id, latest_token, latest_record) end
    latest_token, latest_record = token, final_record
  end
  set_buyer(sale, buyer_id, unused_token, unit_count, latest_token, latest_record)
  return true
end

local function handle_sale(sale)
  local buyer_ids = get_argument_column(sale, BUYER_ID_OFFSET, REQUEST_SIZE)
  if not load_sale(sale, buyer_ids) then return end
  load_counters(sale)
  local counters = sale.counters
  for index = sale.first_index, sale.last_index, REQUEST_SIZE do
    local buyer_id, token, final_record, item_number, quantity = unpack(ARGUMENTS, index, index + REQUEST_SIZE - 1)
    local is_new = apply_decision(sale, buyer_id, token, final_record, item_number, quantity)
    if is_new then counters.applied_count = counters.applied_count + 1 end
  end
  local last_decision_count = ARGUMENTS[sale.last_index]
  update_sync_watermark(counters, last_decision_count)
  save_inventory(sale)
  save_counters(sale)
end

local batch = new_batch()
for_each_sale(batch, handle_sale)
return flush_and_reply(batch)
