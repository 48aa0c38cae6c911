-- Restores the ranks of a waiting room, which must arrive in ascending order from 1. A rank that has been announced
-- changes only if its admission is consumed, so a call may repeat. Admissions and claims restart in full.
--
-- KEYS     the keys of one sale (see lib/sale_state.lua), with those of the waiting room
-- ARGV[1]  per request: rank, entry state, member key ('' if the buyer needs no entry for this rank)
-- Reply    ''

-- include: batch
-- include: sale_state
-- include: sale_counters
-- include: waiting_room_state
-- include: waiting_room_entries

local REQUEST_SIZE = 3

local function restore_rank(sale, rank, state, member_key)
  local front = sale.counters.front
  local is_next_rank = rank == front.announced_rank + 1
  if is_next_rank then front.announced_rank = rank end
  if member_key == '' then
    if is_next_rank and state == STATE_WAITING then renew_claims(sale, rank, rank) end
    if is_next_rank then add_to_state_counter(sale.counters, state, 1) end
    return
  end
  if not is_next_rank and (state ~= STATE_CONSUMED or rank > front.announced_rank) then return end
  local entry = get_entry(sale, member_key, rank)
  if entry.rank <= rank and entry.state ~= state then set_entry_state(sale, entry, state) end
end

local function handle_sale(sale)
  if not load_sale(sale, {}) then return end
  load_counters(sale)
  if not is_waiting_room_intact(sale) then return end -- the next poll starts another rebuild
  for index = sale.first_index, sale.last_index, REQUEST_SIZE do
    restore_rank(sale, unpack(ARGUMENTS, index, index + REQUEST_SIZE - 1))
  end
  save_counters(sale)
end

local batch = new_batch()
for_each_sale(batch, handle_sale)
return flush_and_reply(batch)
