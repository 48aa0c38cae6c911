-- Advances the front of each waiting room, and then handles its buyers' requests. See lib/waiting_room_state.lua.
--
-- KEYS     the keys of each sale (see lib/sale_state.lua), with those of the waiting room
-- ARGV[1]  per request: action ('advance', 'poll' or 'leave'), buyer id, member key, rank, and then the sequence, rank
--          count and joined count of the queue log as the node knows it
-- ARGV[2]  the maximum number of queued attempts per sale
-- ARGV[3]  the lookahead: how many claims are announced beyond the free units
-- Reply    a line per request: 'unavailable', or '<entry state> <detail> <front>'. The detail is the position while
--          waiting, the expiry while admitted, and otherwise 0. For 'advance' the state is '-', and the detail is 1 if
--          work remains. format_front describes the front.

-- include: batch
-- include: sale_state
-- include: sale_counters
-- include: sale_readiness
-- include: sale_checks
-- include: buyer_state
-- include: waiting_room_state
-- include: waiting_room_entries

local REQUEST_SIZE = 7
local LOG_SEQUENCE_OFFSET = 4
local MAX_BACKLOG, LOOKAHEAD = tonumber(ARGV[2]), tonumber(ARGV[3])
local MAX_CHANGES_PER_STEP = 500 -- bounds the time for which one call blocks Redis
-- Each lapsed claim announces this many further ranks, so a run of absent buyers is crossed in logarithmic time.
local RANKS_PER_LAPSED_CLAIM = 2

local function change_entry(sale, room, entry, state)
  set_entry_state(sale, entry, state)
  table.insert(room.journal_records, state .. ':' .. entry.member_key .. ':' .. entry.rank)
end

local function count_free_units(sale, room)
  if room.window_error then return 0 end
  return math.max(0, room.remaining - sale.counters.admitted_count)
end

local function update_log_position(sale)
  local counters, front = sale.counters, sale.counters.front
  for index = sale.first_index + LOG_SEQUENCE_OFFSET, sale.last_index, REQUEST_SIZE do
    if ARGUMENTS[index] > front.log_sequence then
      front.log_sequence, front.rank_count, counters.joined_count = unpack(ARGUMENTS, index, index + 2)
    end
  end
end

-- Restarts every admission and claim in full, unless buyers have been able to buy since the previous call.
local function extend_deadlines(sale, room)
  local counters, config = sale.counters, sale.config
  local is_backlog_full = sale.inventory[INVENTORY_BACKLOG] >= MAX_BACKLOG
  if room.window_error or room.remaining == 0 or is_backlog_full or is_after_outage(sale) then
    counters.min_admission_end = NOW + config[CONFIG_ADMISSION_MS]
    counters.front.min_claim_end = NOW + config[CONFIG_CLAIM_TIMEOUT_MS]
  end
  counters.front.advanced_at = NOW
end

-- Returns the members of the sorted set at key whose score is at most max_score, up to MAX_CHANGES_PER_STEP of them.
local function list_due_members(room, key, max_score)
  local members = redis.call('ZRANGEBYSCORE', key, '-inf', max_score, 'LIMIT', 0, MAX_CHANGES_PER_STEP)
  if #members == MAX_CHANGES_PER_STEP then room.has_more_work = true end
  return members
end

-- Returns the admitted buyers to the queue if no unit remains, and otherwise marks expired admissions as missed.
local function end_admissions(sale, room)
  local counters = sale.counters
  local is_sold_out = room.remaining == 0
  if counters.admitted_count == 0 or (NOW < counters.min_admission_end and not is_sold_out) then return end
  for _, member_key in ipairs(list_due_members(room, sale.admissions_key, is_sold_out and '+inf' or NOW)) do
    change_entry(sale, room, get_entry(sale, member_key, 0), is_sold_out and STATE_WAITING or STATE_MISSED)
  end
end

local function remove_lapsed_claims(sale, room)
  local front = sale.counters.front
  if front.claim_count == 0 or NOW < front.min_claim_end then return end
  local ranks = list_due_members(room, sale.claim_ends_key, NOW)
  if #ranks == 0 then return end
  remove_claims(sale, ranks)
  if count_free_units(sale, room) > 0 then front.lapsed_count = front.lapsed_count + #ranks end
end

-- Announces ranks until there is a claim for each free unit and for the lookahead. admitted_rank is never more than
-- LOOKAHEAD below announced_rank, so the progress document calls every buyer who has a claim.
local function announce_ranks(sale, room)
  local front = sale.counters.front
  local free_units = count_free_units(sale, room)
  if free_units == 0 then front.lapsed_count = 0 end
  local target_claim_count = free_units + LOOKAHEAD + RANKS_PER_LAPSED_CLAIM * front.lapsed_count
  local new_rank_count = math.min(target_claim_count - front.claim_count, front.rank_count - front.announced_rank)
  if new_rank_count > MAX_CHANGES_PER_STEP then
    new_rank_count = MAX_CHANGES_PER_STEP
    room.has_more_work = true
  end
  if new_rank_count > 0 then
    renew_claims(sale, front.announced_rank + 1, front.announced_rank + new_rank_count)
    front.announced_rank = front.announced_rank + new_rank_count
  end
  local surplus_claim_count = math.min(LOOKAHEAD, math.max(0, front.claim_count - free_units))
  front.admitted_rank = math.max(front.admitted_rank, front.announced_rank - surplus_claim_count)
end

-- Renews the claim of a waiting buyer and admits them if a unit is free for it. Returns their position otherwise.
local function try_admission(sale, room, entry)
  local front = sale.counters.front
  if entry.rank > front.announced_rank then return front.claim_count + entry.rank - front.announced_rank end
  renew_claims(sale, entry.rank, entry.rank)
  local free_units = count_free_units(sale, room)
  if front.claim_count > free_units then
    local position = redis.call('ZRANK', sale.claims_key, entry.rank) + 1
    if position > free_units then return position end
  end
  change_entry(sale, room, entry, STATE_ADMITTED)
  front.lapsed_count = 0
  return nil
end

-- Returns true if Redis accepted the latest attempt of buyer_id and the database then rejected it.
local function has_lost_attempt(sale, buyer_id)
  sale.buyer_fields[buyer_id] = redis.call('HGET', sale.state_key, buyer_id)
  local _, _, _, latest_record = get_buyer(sale, buyer_id)
  return latest_record ~= nil and string.sub(latest_record, 1, 4) == 'lost'
end

-- Updates entry for a poll by its buyer, and returns the detail of the reply.
local function poll_entry(sale, room, entry, buyer_id)
  local is_void_admission = entry.state == STATE_ADMITTED and room.remaining == 0
  if is_void_admission or (entry.state == STATE_CONSUMED and has_lost_attempt(sale, buyer_id)) then
    change_entry(sale, room, entry, STATE_WAITING)
  end
  if entry.state == STATE_WAITING then
    local position = try_admission(sale, room, entry)
    if position then return position end
  end
  if entry.state ~= STATE_ADMITTED then return 0 end
  local admission_end = get_admission_end(sale, entry.member_key)
  if admission_end > NOW then return admission_end end
  change_entry(sale, room, entry, STATE_MISSED)
  return 0
end

-- Handles the request at index, and returns '<entry state> <detail>'.
local function handle_request(sale, room, index)
  local action, buyer_id, member_key, rank = unpack(ARGUMENTS, index, index + LOG_SEQUENCE_OFFSET - 1)
  if action == 'advance' then return room.has_more_work and '- 1' or '- 0' end
  local entry = get_entry(sale, member_key, rank)
  if entry.rank > rank then return STATE_LEFT .. ' 0' end -- the node has yet to read the buyer's later join
  local detail = 0
  if action == 'leave' then
    if entry.state ~= STATE_CONSUMED then set_entry_state(sale, entry, STATE_LEFT) end
  elseif room.window_error ~= 'ended' then
    detail = poll_entry(sale, room, entry, buyer_id)
  end
  return entry.state .. ' ' .. detail
end

local function format_front(sale, room)
  local front = sale.counters.front
  return table.concat({
    room.window_error or 'open', room.remaining, room.has_pending_units and 1 or 0,
    front.announced_rank, front.admitted_rank, front.claim_count, sale.counters.admitted_count,
  }, ' ')
end

-- Returns true if sale is ready. A sale whose waiting room is not intact stops being ready, so that it is rebuilt.
local function load_intact_sale(sale)
  if not load_ready_sale(sale, {}) then return false end
  load_counters(sale)
  if is_waiting_room_intact(sale) then return true end
  sale.inventory[INVENTORY_READY] = 0
  save_inventory(sale)
  return false
end

local function handle_sale(sale)
  if not load_intact_sale(sale) then return reply_unavailable(sale, REQUEST_SIZE) end
  local room = {window_error = check_sale_window(sale), journal_records = {}}
  room.remaining, room.has_pending_units = get_remaining_stock(sale, 1, get_item_count(sale))
  update_log_position(sale)
  extend_deadlines(sale, room)
  if room.window_error ~= 'not_started' and room.window_error ~= 'ended' then
    end_admissions(sale, room)
    remove_lapsed_claims(sale, room)
    announce_ranks(sale, room)
  end

  local results = {}
  for index = sale.first_index, sale.last_index, REQUEST_SIZE do
    table.insert(results, handle_request(sale, room, index))
  end
  local front_text = format_front(sale, room)
  for _, result in ipairs(results) do table.insert(sale.batch.replies, result .. ' ' .. front_text) end
  if #room.journal_records > 0 then
    local records = table.concat(room.journal_records, ' ')
    queue_command(sale.batch, 'XADD', sale.journal_key, {'*', 'sale', sale.id, 'records', records})
  end
  save_counters(sale)
end

local batch = new_batch()
for_each_sale(batch, handle_sale)
return flush_and_reply(batch)
