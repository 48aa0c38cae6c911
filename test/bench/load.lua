-- wrk script that sends pre-encoded requests, and prints a JSON report.
--
-- args[1]  path of the request file, in which each request ends with a NUL byte
-- args[2]  maximum request count, cycling through the file; 0 for no limit
-- args[3]  connection count
-- args[4]  requests per second; 0 for unthrottled
-- args[5]  "true" to parse responses
-- args[6]  text that each response body is expected to contain; empty for no check
--
-- It prints "loaded" and blocks on standard input, so that reading the file is outside the measured interval.
local ffi = require("ffi")
ffi.cdef([[
  typedef struct { long sec, nsec; } timespec;
  int clock_gettime(int clock, timespec *time);
  int getpid(void);
  int kill(int pid, int signal);
]])
local CLOCK_MONOTONIC = 1
local SIGINT = 2
local timespec = ffi.new("timespec")

local requests = {}
local request_count = 0
local max_sent_count = 0
local connection_count = 0
local idle_connection_count = 0
-- Starts below zero because wrk calls request() once before the run, and discards the result.
local sent_count = -1
local started_at

-- Global, so that done() can read them from the worker thread.
elapsed_seconds = 0
connect_seconds = 0
non_retryable_count = 0
mismatch_count = 0

local function get_time_seconds()
  ffi.C.clock_gettime(CLOCK_MONOTONIC, timespec)
  return tonumber(timespec.sec) + tonumber(timespec.nsec) / 1e9
end

local function load_requests(path)
  local file = assert(io.open(path, "rb"))
  local content = file:read("*a")
  file:close()
  local start_index = 1
  while start_index <= #content do
    local terminator_index = content:find("\0", start_index, true)
    request_count = request_count + 1
    requests[request_count] = content:sub(start_index, terminator_index - 1)
    start_index = terminator_index + 1
  end
end

local function stop_run()
  elapsed_seconds = get_time_seconds() - started_at
  wrk.thread:stop()
  ffi.C.kill(ffi.C.getpid(), SIGINT)
end

function init(args)
  load_requests(args[1])
  collectgarbage()
  max_sent_count = tonumber(args[2])
  if max_sent_count == 0 then max_sent_count = math.huge end
  connection_count = tonumber(args[3])

  -- Defining delay() or response() adds work to every request, so each is defined only when needed.
  local rate = tonumber(args[4])
  if rate > 0 then
    local scheduled_count = 0
    function delay()
      scheduled_count = scheduled_count + 1
      local scheduled_at = started_at + scheduled_count / rate
      return math.max(0, math.floor((scheduled_at - get_time_seconds()) * 1000))
    end
  end
  local expected_text = args[6]
  if args[5] == "true" or expected_text ~= "" then
    function response(status, headers, body)
      if not body:find(expected_text, 1, true) then mismatch_count = mismatch_count + 1 end
      local is_retryable = status == 503 and headers["Retry-After"]
      if status >= 400 and not is_retryable then non_retryable_count = non_retryable_count + 1 end
    end
  end

  io.write("loaded\n")
  io.flush()
  io.read()
  started_at = get_time_seconds()
end

function request()
  sent_count = sent_count + 1
  -- wrk opens every connection before the first request, which takes seconds for thousands of connections.
  if sent_count == 1 then connect_seconds = get_time_seconds() - started_at end
  if sent_count <= max_sent_count then return requests[(sent_count - 1) % request_count + 1] end
  -- An empty request leaves its connection idle. When all connections are idle, every response has been received.
  idle_connection_count = idle_connection_count + 1
  if idle_connection_count == connection_count then stop_run() end
  return ""
end

local worker_thread
function setup(thread) worker_thread = thread end

function done(summary, latency)
  local errors = summary.errors
  local socket_error_count = errors.connect + errors.read + errors.write + errors.timeout
  local seconds = worker_thread:get("elapsed_seconds")
  if seconds == 0 then seconds = summary.duration / 1e6 end
  seconds = seconds - worker_thread:get("connect_seconds")
  io.write(string.format(
    '{"responseCount":%d,"errorCount":%d,"nonRetryableCount":%d,"mismatchCount":%d,'
      .. '"socketErrorCount":%d,"p99Ms":%f,"seconds":%f}\n',
    summary.requests, errors.status, worker_thread:get("non_retryable_count"), worker_thread:get("mismatch_count"),
    socket_error_count, latency:percentile(99) / 1000, seconds))
end
