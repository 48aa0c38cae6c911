-- include: time
-- include: sale_state

-- Checks that the steps of a purchase share. Each check_ function returns an error reply, or nil if the check passes.

local NOW = get_time_ms()

local function check_sale_window(sale)
  local config = sale.config
  local ends_at = config[CONFIG_ENDS_AT]
  if ends_at > 0 and NOW >= ends_at then return 'ended' end
  if NOW < config[CONFIG_STARTS_AT] then return 'not_started' end
  if config[CONFIG_PAUSED] == 1 then return 'paused' end
  return nil
end

-- Returns the unreserved units of the items numbered first_item to last_item, and whether any of their reserved units
-- can still be released.
local function get_remaining_stock(sale, first_item, last_item)
  local config, inventory = sale.config, sale.inventory
  local remaining, has_pending_units = 0, false
  for item_offset = 2 * first_item, 2 * last_item, 2 do
    local capacity, reserved = config[CAPACITY_OFFSET + item_offset], inventory[RESERVED_OFFSET + item_offset]
    if capacity > reserved then remaining = remaining + capacity - reserved end
    if reserved > config[RESOLVED_OFFSET + item_offset] then has_pending_units = true end
  end
  return remaining, has_pending_units
end

-- The errors are 'not_enough <remaining>' and 'sold_out <1 if units are pending, else 0>'.
local function check_stock(sale, first_item, last_item, quantity)
  local remaining, has_pending_units = get_remaining_stock(sale, first_item, last_item)
  if remaining == 0 then return has_pending_units and 'sold_out 1' or 'sold_out 0' end
  if remaining < quantity then return 'not_enough ' .. remaining end
  return nil
end

-- The nodes advance each waiting room several times a second, so a longer gap means that they or Redis were down.
local MAX_ADVANCE_GAP_MS = 1000

-- sale.counters must be loaded.
local function is_after_outage(sale)
  local front = sale.counters.front
  return not front or NOW - front.advanced_at > MAX_ADVANCE_GAP_MS
end

-- Returns when the admission of member_key expires, or 0 if it has none. An admission does not expire during a pause or
-- an outage. sale.counters must be loaded.
local function get_admission_end(sale, member_key)
  local stored_end = redis.call('ZSCORE', sale.admissions_key, member_key)
  if not stored_end then return 0 end
  local config = sale.config
  if config[CONFIG_PAUSED] == 1 or is_after_outage(sale) then return NOW + config[CONFIG_ADMISSION_MS] end
  return math.max(tonumber(stored_end), sale.counters.min_admission_end)
end

local function is_admitted(sale, member_key)
  return get_admission_end(sale, member_key) > NOW
end
