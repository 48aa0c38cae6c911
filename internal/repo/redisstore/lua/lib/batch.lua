-- A batch holds the reply lines and the pending write commands of one script call. Redis does not roll back a script
-- that fails, so writes are queued until flush_commands.

local function new_batch()
  return {replies = {}, commands = {}}
end

local function append_pair(list, first, second)
  local length = #list
  list[length + 1], list[length + 2] = first, second
end

-- Returns a table from each of field_names to its value in the hash at key, or to false if it has none.
local function get_hash_fields(key, field_names)
  local fields = {}
  if #field_names == 0 then return fields end
  local values = redis.call('HMGET', key, unpack(field_names))
  for i = 1, #field_names do fields[field_names[i]] = values[i] end
  return fields
end

-- Queues a write command, unless arguments is empty.
local function queue_command(batch, command_name, key, arguments)
  if #arguments == 0 then return end
  local commands = batch.commands
  commands[#commands + 1] = {command_name, key, unpack(arguments)}
end

local function flush_commands(batch)
  local commands = batch.commands
  for i = 1, #commands do redis.call(unpack(commands[i])) end
  batch.commands = {}
end

-- Runs the queued commands and returns the script's reply.
local function flush_and_reply(batch)
  flush_commands(batch)
  return table.concat(batch.replies, '\n')
end
