-- Unlinks the rate-limit hashes that are in their cleanup grace period; see check_rate_limit.lua.
--
-- KEYS     the hashes
-- ARGV[1]  the cleanup grace period in milliseconds
-- Reply    'ok'

local GRACE_PERIOD_MS = tonumber(ARGV[1])

for _, key in ipairs(KEYS) do
  local ttl_ms = redis.call('PTTL', key)
  if ttl_ms >= 0 and ttl_ms <= GRACE_PERIOD_MS then redis.call('UNLINK', key) end
end
return 'ok'
