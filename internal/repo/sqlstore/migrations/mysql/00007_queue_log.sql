-- +goose NO TRANSACTION
-- +goose Up

-- The joins and leaves of each waiting room, one row per commit. A record is a kind byte and a 32-byte lottery hash.
CREATE TABLE IF NOT EXISTS queue_log (
  sale_id  BIGINT NOT NULL,
  sequence BIGINT NOT NULL,
  records  LONGBLOB NOT NULL,
  PRIMARY KEY (sale_id, sequence)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_unicode_ci;
