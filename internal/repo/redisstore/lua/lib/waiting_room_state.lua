-- include: batch
-- include: sale_state

-- Redis holds only the front of a waiting room. Ranks come from the queue log in SQL.
--
-- A rank gets a claim when it is announced, and each poll by its buyer renews the claim. A buyer is admitted only if a
-- unit is free for them and for every claim with a lower rank. A claim that is not renewed lapses, which passes the
-- rank over until the buyer's next poll.
--
-- A buyer who has been admitted or has left has an entry, '<state><rank>'. A journal record is
-- '<state>:<member key>:<rank>'. Consumed admissions are not journalled: they are restored from the orders.

local STATE_WAITING = 'w'
local STATE_ADMITTED = 't'
local STATE_MISSED = 'm'   -- the admission expired
local STATE_CONSUMED = 'u' -- the admission was used for a reservation
local STATE_LEFT = 'x'

-- Queues the deletion of the waiting room of sale, and zeroes its counters. The caller saves them.
local function reset_waiting_room(sale)
  local counters = sale.counters
  counters.joined_count = 0
  counters.admitted_count = 0
  counters.bought_count = 0
  counters.missed_count = 0
  counters.min_admission_end = 0
  counters.front = {
    log_sequence = 0,   -- of the latest chunk of the queue log that a node has reported
    rank_count = 0,     -- ranks issued as of log_sequence
    announced_rank = 0, -- every rank up to it has had a claim
    admitted_rank = 0,  -- published in the progress document
    claim_count = 0,
    entry_count = 0,
    lapsed_count = 0,   -- claims that have lapsed since the last admission, while units were free
    min_claim_end = 0,  -- no claim lapses earlier
    advanced_at = 0,    -- when a node last advanced the queue
  }
  queue_command(sale.batch, 'UNLINK', sale.claims_key, {sale.claim_ends_key, sale.entries_key, sale.admissions_key})
end

-- Returns false if a key of the waiting room has been evicted, or the room has the stored format without ranks.
local function is_waiting_room_intact(sale)
  local front = sale.counters.front
  return front ~= nil
    and redis.call('ZCARD', sale.claims_key) == front.claim_count
    and redis.call('ZCARD', sale.claim_ends_key) == front.claim_count
    and redis.call('HLEN', sale.entries_key) == front.entry_count
    and redis.call('ZCARD', sale.admissions_key) == sale.counters.admitted_count
end
