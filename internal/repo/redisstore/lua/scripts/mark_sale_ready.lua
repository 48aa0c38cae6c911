-- Completes the rebuild of a sale. No other script marks a sale ready.
--
-- KEYS     the keys of one sale (see lib/sale_state.lua), without those of the waiting room
-- ARGV[1]  one request: the rebuild token from sync_sale.lua, the sale's decision count in the database
-- Reply    'ok'; or '' if the state was lost after the rebuild began, or lacks decisions

-- include: batch
-- include: sale_state
-- include: sale_counters
-- include: sync_watermark

local function handle_sale(sale)
  local rebuild_token, decision_count = unpack(ARGUMENTS, sale.first_index, sale.last_index)
  if not load_sale(sale, {}) then return end
  load_counters(sale)
  local counters = sale.counters
  if counters.rebuild_token ~= rebuild_token then return end
  if counters.applied_count < decision_count then return end

  sale.inventory[INVENTORY_READY] = 1
  counters.synced_decision_count = math.max(counters.synced_decision_count, decision_count)
  update_sync_watermark(counters, decision_count)
  save_inventory(sale)
  save_counters(sale)
  table.insert(sale.batch.replies, 'ok')
end

local batch = new_batch()
for_each_sale(batch, handle_sale)
return flush_and_reply(batch)
