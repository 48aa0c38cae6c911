-- include: sale_state

-- Calls load_sale, and returns true if sale is cached and its rebuild is complete.
local function load_ready_sale(sale, buyer_ids)
  return load_sale(sale, buyer_ids) and sale.inventory[INVENTORY_READY] == 1
end

-- Replies 'unavailable' to each request of sale. A request has request_size values.
local function reply_unavailable(sale, request_size)
  local replies = sale.batch.replies
  for _ = sale.first_index, sale.last_index, request_size do replies[#replies + 1] = 'unavailable' end
end
