-- include: batch
-- include: sale_state
-- include: sale_checks
-- include: waiting_room_state

-- Changes to the claims and entries of a waiting room. They are written at once, because each later step reads them.
-- If a script fails before it saves the counters, is_waiting_room_intact detects the difference.

local COUNTER_BY_STATE = {
  [STATE_ADMITTED] = 'admitted_count', [STATE_MISSED] = 'missed_count', [STATE_CONSUMED] = 'bought_count',
}

local function add_to_state_counter(counters, state, delta)
  local counter_name = COUNTER_BY_STATE[state]
  if counter_name then counters[counter_name] = counters[counter_name] + delta end
end

-- Creates or renews the claims of first_rank to last_rank.
local function renew_claims(sale, first_rank, last_rank)
  local claim_end = NOW + sale.config[CONFIG_CLAIM_TIMEOUT_MS]
  local claims, claim_ends = {}, {}
  for rank = first_rank, last_rank do
    append_pair(claims, rank, rank)
    append_pair(claim_ends, claim_end, rank)
  end
  local front = sale.counters.front
  front.claim_count = front.claim_count + redis.call('ZADD', sale.claims_key, unpack(claims))
  redis.call('ZADD', sale.claim_ends_key, unpack(claim_ends))
end

local function remove_claims(sale, ranks)
  local front = sale.counters.front
  front.claim_count = front.claim_count - redis.call('ZREM', sale.claims_key, unpack(ranks))
  redis.call('ZREM', sale.claim_ends_key, unpack(ranks))
end

-- Returns the entry of member_key as {member_key, state, rank}. If rank is higher than the stored one, the buyer has
-- joined again and is waiting, unless they still hold an admission.
local function get_entry(sale, member_key, rank)
  local stored = redis.call('HGET', sale.entries_key, member_key)
  if stored then
    local state, stored_rank = string.sub(stored, 1, 1), tonumber(string.sub(stored, 2))
    if stored_rank >= rank or state == STATE_ADMITTED then
      return {member_key = member_key, state = state, rank = stored_rank}
    end
  end
  return {member_key = member_key, state = STATE_WAITING, rank = rank}
end

-- Moves entry to state, and updates its claim, its admission and the counters.
local function set_entry_state(sale, entry, state)
  local counters = sale.counters
  if entry.state == STATE_ADMITTED then redis.call('ZREM', sale.admissions_key, entry.member_key) end
  if entry.state == STATE_WAITING then remove_claims(sale, {entry.rank}) end
  if state == STATE_WAITING then renew_claims(sale, entry.rank, entry.rank) end
  if state == STATE_ADMITTED then
    redis.call('ZADD', sale.admissions_key, NOW + sale.config[CONFIG_ADMISSION_MS], entry.member_key)
  end
  add_to_state_counter(counters, entry.state, -1)
  add_to_state_counter(counters, state, 1)
  entry.state = state
  local created_count = redis.call('HSET', sale.entries_key, entry.member_key, state .. entry.rank)
  counters.front.entry_count = counters.front.entry_count + created_count
end
