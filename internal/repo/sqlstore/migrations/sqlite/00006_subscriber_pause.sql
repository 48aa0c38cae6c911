-- +goose Up

-- After a 429 from the webhook, no node sends it an event before this time.
ALTER TABLE followers ADD COLUMN paused_until BIGINT NOT NULL DEFAULT 0;
