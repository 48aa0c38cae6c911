-- +goose NO TRANSACTION
-- +goose Up

CREATE INDEX sales_by_start ON sales (cleared, starts_at);

-- When the order was cancelled or expired, or 0 if it was not. It is NULL until a node that knows this column changes
-- the order's status.
ALTER TABLE orders ADD COLUMN released_at BIGINT;
