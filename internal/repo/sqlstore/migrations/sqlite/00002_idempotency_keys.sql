-- +goose Up

-- The responses to requests that had an Idempotency-Key. Both hashes are HMAC-SHA256.
CREATE TABLE IF NOT EXISTS idempotency_keys (
  key_hash      BLOB NOT NULL PRIMARY KEY,
  request_hash  BLOB NOT NULL,
  status        INT NOT NULL,
  response_body BLOB NOT NULL,
  version       TEXT NOT NULL,
  created_at    BIGINT NOT NULL
);
CREATE INDEX idempotency_keys_by_age ON idempotency_keys (created_at);
