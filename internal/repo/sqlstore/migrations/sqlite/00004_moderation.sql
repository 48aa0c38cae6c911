-- +goose Up

-- suspended is true while the owner is banned. paused_by_admin has a meaning only while paused is true.
ALTER TABLE goods ADD COLUMN suspended BOOLEAN NOT NULL DEFAULT FALSE;
ALTER TABLE sales ADD COLUMN suspended BOOLEAN NOT NULL DEFAULT FALSE;
ALTER TABLE sales ADD COLUMN paused_by_admin BOOLEAN NOT NULL DEFAULT FALSE;

-- Only its owner or an admin can pause a sale, so any other actor in the action log is an admin.
UPDATE sales SET paused_by_admin = TRUE
WHERE paused AND EXISTS (
  SELECT 1 FROM actions
  WHERE operation = 'pauseSale' AND CAST(target AS TEXT) = CAST(sales.id AS TEXT)
    AND CAST(actor_id AS TEXT) <> CAST(sales.owner_id AS TEXT)
);

-- A ban is a revocation that never ends. The new version makes the reconciler copy the pause to Redis.
UPDATE goods SET suspended = TRUE
WHERE CAST(owner_id AS TEXT) IN (SELECT CAST(subject AS TEXT) FROM revocations WHERE ends_at = 9223372036854775807);
UPDATE sales SET suspended = TRUE, paused = TRUE, paused_by_admin = TRUE, version = version + 1, revision = revision + 1
WHERE NOT suspended AND goods_id IN (SELECT id FROM goods WHERE suspended);

-- A sale that was closed before its start has no duration. An ends_at of 0 means that the sale has no end.
UPDATE sales SET starts_at = ends_at, version = version + 1, revision = revision + 1
WHERE ends_at <> 0 AND ends_at < starts_at;
