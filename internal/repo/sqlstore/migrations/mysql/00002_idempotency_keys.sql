-- +goose NO TRANSACTION
-- +goose Up

-- The responses to requests that had an Idempotency-Key. Both hashes are HMAC-SHA256.
CREATE TABLE IF NOT EXISTS idempotency_keys (
  key_hash      BINARY(32) NOT NULL PRIMARY KEY,
  request_hash  BINARY(32) NOT NULL,
  status        INT NOT NULL,
  response_body LONGBLOB NOT NULL,
  version       VARCHAR(64) NOT NULL,
  created_at    BIGINT NOT NULL
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_unicode_ci;
CREATE INDEX idempotency_keys_by_age ON idempotency_keys (created_at);
