-- The search indexes of goods and of nicknames. The indexed_ columns hold the text from which a row's entries were built,
-- so search_stale is true after any write that changes the text, also by a node that does not know these columns.

-- +goose NO TRANSACTION
-- +goose Up

ALTER TABLE goods
  ADD COLUMN indexed_name  VARBINARY(800),
  ADD COLUMN indexed_title VARBINARY(1200),
  ADD COLUMN search_stale  BOOLEAN AS (NOT (indexed_name <=> CAST(name AS BINARY) AND indexed_title <=> CAST(title AS BINARY))) STORED;
CREATE INDEX goods_by_search_stale ON goods (search_stale, id);

ALTER TABLE users
  ADD COLUMN indexed_nickname VARBINARY(160),
  ADD COLUMN search_stale     BOOLEAN AS (NOT (indexed_nickname <=> CAST(nickname AS BINARY))) STORED;
CREATE INDEX users_by_search_stale ON users (search_stale, id);

CREATE TABLE IF NOT EXISTS goods_search_texts (
  id      BIGINT NOT NULL PRIMARY KEY,
  content BLOB NOT NULL
) ENGINE=InnoDB;

CREATE TABLE IF NOT EXISTS goods_search_terms (
  term VARBINARY(12) NOT NULL,
  id   BIGINT NOT NULL,
  PRIMARY KEY (term, id)
) ENGINE=InnoDB;

CREATE TABLE IF NOT EXISTS user_search_texts (
  id      BIGINT NOT NULL PRIMARY KEY,
  content BLOB NOT NULL
) ENGINE=InnoDB;

CREATE TABLE IF NOT EXISTS user_search_terms (
  term VARBINARY(12) NOT NULL,
  id   BIGINT NOT NULL,
  PRIMARY KEY (term, id)
) ENGINE=InnoDB;
