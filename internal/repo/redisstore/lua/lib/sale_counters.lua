-- include: sale_state

-- The counters of a sale are a JSON object in its hash. Only decode_counters and encode_counters, and storedCounters in
-- codec.go, name the stored keys. Nodes of different versions share those keys, so they must not change.

local COUNTERS_FIELD = 'tally'

local function decode_counters(text)
  local stored = cjson.decode(text)
  return {
    stored = stored,                           -- kept so that keys from a later version survive
    rebuild_token = stored.token,              -- identifies the rebuild that created this state
    applied_count = stored.settled,            -- decisions applied to this state
    max_decision_count = stored.heard,         -- the highest decision count that the database has reported
    synced_decision_count = stored.whole,      -- max_decision_count when applied_count last reached it
    -- The rest are nil unless the sale has a waiting room.
    joined_count = stored.joined,
    admitted_count = stored.turns,             -- buyers who hold an admission
    bought_count = stored.bought,
    missed_count = stored.missed,
    min_admission_end = stored.turnsLastUntil, -- no admission expires earlier
    front = stored.front,                      -- see reset_waiting_room; stored with the same keys
  }
end

local function encode_counters(counters)
  local stored = counters.stored
  stored.token = counters.rebuild_token
  stored.settled = counters.applied_count
  stored.heard = counters.max_decision_count
  stored.whole = counters.synced_decision_count
  if counters.joined_count then
    stored.joined = counters.joined_count
    stored.turns = counters.admitted_count
    stored.bought = counters.bought_count
    stored.missed = counters.missed_count
    stored.front = counters.front
    stored.turnsLastUntil = counters.min_admission_end
  end
  return cjson.encode(stored)
end

local function load_counters(sale)
  sale.counters = decode_counters(redis.call('HGET', sale.state_key, COUNTERS_FIELD))
end

local function save_counters(sale)
  queue_sale_field(sale, COUNTERS_FIELD, encode_counters(sale.counters))
end
