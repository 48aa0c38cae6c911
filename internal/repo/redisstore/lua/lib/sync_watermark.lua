-- Records the decision_count of the database, and advances synced_decision_count if all decisions reported so far have
-- been applied. A reader cannot derive this from the two counts: while decisions arrive, a state that lacks some of
-- them still passes the count that the database had a moment earlier.
local function update_sync_watermark(counters, decision_count)
  counters.max_decision_count = math.max(counters.max_decision_count, decision_count)
  if counters.applied_count >= counters.max_decision_count then
    counters.synced_decision_count = counters.max_decision_count
  end
end
