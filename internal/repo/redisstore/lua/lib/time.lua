-- Returns the Redis time in Unix milliseconds.
local function get_time_ms()
  local time = redis.call('TIME')
  return time[1] * 1000 + math.floor(time[2] / 1000)
end
