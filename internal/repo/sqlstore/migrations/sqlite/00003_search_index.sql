-- The search indexes of goods and of nicknames. The indexed_ columns hold the text from which a row's entries were built,
-- so search_stale is true after any write that changes the text, also by a node that does not know these columns.

-- +goose Up

ALTER TABLE goods ADD COLUMN indexed_name TEXT;
ALTER TABLE goods ADD COLUMN indexed_title TEXT;
ALTER TABLE goods ADD COLUMN search_stale BOOLEAN AS (indexed_name IS NOT name OR indexed_title IS NOT title);
CREATE INDEX goods_by_search_stale ON goods (search_stale, id);

ALTER TABLE users ADD COLUMN indexed_nickname TEXT;
ALTER TABLE users ADD COLUMN search_stale BOOLEAN AS (indexed_nickname IS NOT nickname);
CREATE INDEX users_by_search_stale ON users (search_stale, id);

CREATE TABLE goods_search_texts (
  id      INTEGER PRIMARY KEY,
  content TEXT NOT NULL
);

CREATE TABLE goods_search_terms (
  term TEXT NOT NULL,
  id   BIGINT NOT NULL,
  PRIMARY KEY (term, id)
) WITHOUT ROWID;

CREATE TABLE user_search_texts (
  id      INTEGER PRIMARY KEY,
  content TEXT NOT NULL
);

CREATE TABLE user_search_terms (
  term TEXT NOT NULL,
  id   BIGINT NOT NULL,
  PRIMARY KEY (term, id)
) WITHOUT ROWID;
