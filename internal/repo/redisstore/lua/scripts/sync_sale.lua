-- Replaces the config of a cached sale if the given one has a higher state version. With a rebuild token, it also
-- creates the state of a sale that is not cached; that state is not ready. It likewise empties a waiting room that is
-- not intact.
--
-- KEYS     the keys of one sale (see lib/sale_state.lua)
-- ARGV[1]  one request: the encoded config, a rebuild token or ''
-- Reply    the rebuild token with which the state was created, or '' if the sale is not cached

-- include: time
-- include: batch
-- include: sale_state
-- include: sale_counters
-- include: waiting_room_state

local function create_sale_state(sale, config_text, rebuild_token)
  sale.config = cjson.decode(config_text)
  sale.inventory = {0, 0} -- not ready, no backlog
  for _ = 1, get_item_count(sale) do append_pair(sale.inventory, 0, 0) end

  local counters = decode_counters('{}')
  counters.rebuild_token = rebuild_token
  counters.applied_count = 0
  counters.max_decision_count = 0
  counters.synced_decision_count = 0
  sale.counters = counters
  if sale.has_waiting_room then reset_waiting_room(sale) end

  queue_sale_field(sale, CONFIG_FIELD, config_text)
  save_inventory(sale)
  save_counters(sale)
end

local function update_sale_config(sale, config_text)
  local config = cjson.decode(config_text)
  if config[CONFIG_STATE_VERSION] <= sale.config[CONFIG_STATE_VERSION] then return end
  local is_resuming = sale.config[CONFIG_PAUSED] == 1 and config[CONFIG_PAUSED] == 0
  if is_resuming and sale.has_waiting_room then
    sale.counters.min_admission_end = get_time_ms() + config[CONFIG_ADMISSION_MS]
  end
  queue_sale_field(sale, CONFIG_FIELD, config_text)
  save_counters(sale)
end

-- The new token fails any rebuild that began before the reset.
local function restart_waiting_room(sale, rebuild_token)
  reset_waiting_room(sale)
  sale.counters.rebuild_token = rebuild_token
  sale.inventory[INVENTORY_READY] = 0
  save_inventory(sale)
  save_counters(sale)
end

local function handle_sale(sale)
  local config_text, rebuild_token = unpack(ARGUMENTS, sale.first_index, sale.last_index)
  if load_sale(sale, {}) then
    load_counters(sale)
    update_sale_config(sale, config_text)
    if rebuild_token ~= '' and sale.has_waiting_room and not is_waiting_room_intact(sale) then
      restart_waiting_room(sale, rebuild_token)
    end
  elseif rebuild_token ~= '' then
    create_sale_state(sale, config_text, rebuild_token)
  else
    return
  end
  table.insert(sale.batch.replies, sale.counters.rebuild_token)
end

local batch = new_batch()
for_each_sale(batch, handle_sale)
return flush_and_reply(batch)
