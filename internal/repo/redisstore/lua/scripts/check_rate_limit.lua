-- Counts requests against rate limits. A caller's window starts at the caller's first request. A retry of this script
-- only counts its requests twice.
--
-- KEYS     per limit: the current and the previous hash, each of caller -> '<window end> <request count>'
-- ARGV[1]  a JSON array with, per limit: [window in milliseconds, maximum request count, [callers]]
-- ARGV[2]  the cleanup grace period in milliseconds
-- Reply    a line per caller: 'ok', or 'wait <milliseconds>'
--
-- The callers of a limit share a hash, because a key per caller costs three times as much to create and expire. A hash
-- is written for one window and read for one more, after which all its counters have expired. Its TTL then lasts for
-- the grace period, during which delete_expired_rate_limits.lua deletes it.

-- include: time

local NOW = get_time_ms()
local GRACE_PERIOD_MS = tonumber(ARGV[2])

-- Renames the current hash to previous_key if its write window is over. Returns true if current_key needs a new TTL.
local function rotate_hashes(current_key, previous_key, window_ms)
  local ttl_ms = redis.call('PTTL', current_key)
  if ttl_ms > window_ms + GRACE_PERIOD_MS then return false end
  if ttl_ms >= 0 then
    redis.call('UNLINK', previous_key)
    redis.call('RENAME', current_key, previous_key)
  end
  return true
end

-- Returns counter after one more request, or nil and the milliseconds to wait if it has reached max_requests.
local function increment_counter(counter, initial_counter, max_requests)
  if not counter then return initial_counter end
  local window_end, request_count = string.match(counter, '^(%d+) (%d+)$')
  local remaining_ms = window_end - NOW
  if remaining_ms <= 0 then return initial_counter end
  local next_count = request_count + 1
  if next_count > max_requests then return nil, remaining_ms end
  return window_end .. ' ' .. next_count
end

local function count_requests(replies, current_key, previous_key, window_ms, max_requests, callers)
  local needs_ttl = rotate_hashes(current_key, previous_key, window_ms)
  local current_counters = redis.call('HMGET', current_key, unpack(callers))
  local previous_counters = redis.call('HMGET', previous_key, unpack(callers))
  local initial_counter = string.format('%.0f 1', NOW + window_ms)
  local updated_counters, hset_arguments = {}, {}
  for i = 1, #callers do
    local caller = callers[i]
    local counter = updated_counters[caller] or current_counters[i] or previous_counters[i]
    local next_counter, wait_ms = increment_counter(counter, initial_counter, max_requests)
    if next_counter then
      updated_counters[caller] = next_counter
      local length = #hset_arguments
      hset_arguments[length + 1], hset_arguments[length + 2] = caller, next_counter
      replies[#replies + 1] = 'ok'
    else
      replies[#replies + 1] = 'wait ' .. wait_ms
    end
  end
  if #hset_arguments > 0 then redis.call('HSET', current_key, unpack(hset_arguments)) end
  if needs_ttl then redis.call('PEXPIRE', current_key, 2 * window_ms + GRACE_PERIOD_MS) end
end

local replies = {}
for i, limit in ipairs(cjson.decode(ARGV[1])) do
  count_requests(replies, KEYS[2 * i - 1], KEYS[2 * i], unpack(limit))
end
return table.concat(replies, '\n')
