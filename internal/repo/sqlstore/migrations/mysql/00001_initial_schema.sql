-- Times are Unix milliseconds on the Redis clock. Buyer ids and references are VARBINARY, because a collation folds
-- case and ignores trailing spaces while Redis does neither.

-- +goose NO TRANSACTION
-- +goose Up

CREATE TABLE IF NOT EXISTS meta (
  name  VARCHAR(20) CHARACTER SET ascii COLLATE ascii_bin NOT NULL PRIMARY KEY,
  value VARCHAR(64) NOT NULL
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_unicode_ci;

CREATE TABLE IF NOT EXISTS users (
  id            BIGINT NOT NULL PRIMARY KEY,
  mobile        VARCHAR(20) CHARACTER SET ascii COLLATE ascii_bin NOT NULL UNIQUE,
  nickname      VARCHAR(40) NOT NULL,
  role          VARCHAR(20) CHARACTER SET ascii COLLATE ascii_bin NOT NULL,
  password_hash VARCHAR(200) NOT NULL,
  created_at    BIGINT NOT NULL
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_unicode_ci;
CREATE INDEX users_by_role ON users (role, id);
CREATE INDEX users_by_nickname ON users (nickname);

CREATE TABLE IF NOT EXISTS sessions (
  id           BIGINT NOT NULL PRIMARY KEY,
  user_id      BIGINT NOT NULL,
  generation   BIGINT NOT NULL,
  refreshed_at BIGINT NOT NULL
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_unicode_ci;
CREATE INDEX sessions_by_user ON sessions (user_id);
CREATE INDEX sessions_by_age ON sessions (refreshed_at);

CREATE TABLE IF NOT EXISTS revocations (
  subject    VARBINARY(512) NOT NULL PRIMARY KEY,
  ends_at    BIGINT NOT NULL,
  changed_at BIGINT NOT NULL
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_unicode_ci;
CREATE INDEX revocations_by_change ON revocations (changed_at);

-- The action log.
CREATE TABLE IF NOT EXISTS actions (
  id        BIGINT NOT NULL PRIMARY KEY,
  at        BIGINT NOT NULL,
  actor_id  VARBINARY(512) NOT NULL,
  operation VARCHAR(64) NOT NULL,
  target    VARBINARY(512) NOT NULL
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_unicode_ci;

CREATE TABLE IF NOT EXISTS saved_addresses (
  id        BIGINT NOT NULL PRIMARY KEY,
  buyer_id  VARBINARY(512) NOT NULL,
  address   TEXT NOT NULL,
  chosen_at BIGINT NOT NULL
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_unicode_ci;
CREATE INDEX saved_addresses_by_buyer ON saved_addresses (buyer_id);

CREATE TABLE IF NOT EXISTS goods (
  id          BIGINT NOT NULL PRIMARY KEY,
  owner_id    BIGINT NOT NULL,
  name        VARCHAR(200) NOT NULL,
  title       VARCHAR(300) NOT NULL,
  description TEXT NOT NULL,
  image_url   VARCHAR(1000) NOT NULL,
  currency    VARCHAR(20) CHARACTER SET ascii COLLATE ascii_bin NOT NULL,
  skus        MEDIUMTEXT NOT NULL,
  rehearsal   BOOLEAN NOT NULL,
  withdrawn   BOOLEAN NOT NULL
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_unicode_ci;
CREATE INDEX goods_by_owner ON goods (owner_id, id);

CREATE TABLE IF NOT EXISTS sales (
  id                   BIGINT NOT NULL PRIMARY KEY,
  goods_id             BIGINT NOT NULL,
  owner_id             BIGINT NOT NULL,
  starts_at            BIGINT NOT NULL,
  ends_at              BIGINT NOT NULL,
  limit_per_buyer      BIGINT NOT NULL,
  pay_within_seconds   INT NOT NULL,
  captcha              BOOLEAN NOT NULL,
  admission            VARCHAR(20) CHARACTER SET ascii COLLATE ascii_bin NOT NULL,
  turn_seconds         INT NOT NULL,
  seed                 LONGBLOB,
  payment_instructions TEXT NOT NULL,
  rehearsal            BOOLEAN NOT NULL,
  approved             BOOLEAN NOT NULL,
  paused               BOOLEAN NOT NULL,
  withdrawn            BOOLEAN NOT NULL,
  version              BIGINT NOT NULL,
  revision             BIGINT NOT NULL,
  decided              BIGINT NOT NULL,
  won                  BIGINT NOT NULL,
  joined               BIGINT NOT NULL,
  retired_at           BIGINT NOT NULL,
  cleared              BOOLEAN NOT NULL
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_unicode_ci;
CREATE INDEX sales_by_goods ON sales (goods_id, id);
CREATE INDEX sales_by_owner ON sales (owner_id, id);
CREATE INDEX sales_at_gate ON sales (cleared, id);

CREATE TABLE IF NOT EXISTS items (
  sale_id   BIGINT NOT NULL,
  position  INT NOT NULL,
  sku       VARCHAR(64) NOT NULL,
  price     BIGINT NOT NULL,
  total     BIGINT NOT NULL,
  available BIGINT NOT NULL,
  held      BIGINT NOT NULL,
  sold      BIGINT NOT NULL,
  ordered   BIGINT NOT NULL,
  PRIMARY KEY (sale_id, position),
  CONSTRAINT stock_adds_up CHECK (available >= 0 AND held >= 0 AND sold >= 0 AND total = available + held + sold)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_unicode_ci;

-- An order batch: the values that orders of one transaction share. watched is true, and order_ids holds their
-- concatenated ids, until pay_by has passed and none of them is unpaid.
CREATE TABLE IF NOT EXISTS lots (
  lot_id     BINARY(16) NOT NULL PRIMARY KEY,
  item       INT NOT NULL,
  goods_name VARCHAR(200) NOT NULL,
  sku        VARCHAR(64) NOT NULL,
  sku_label  VARCHAR(100) NOT NULL,
  price      BIGINT NOT NULL,
  quantity   INT NOT NULL,
  currency   VARCHAR(20) CHARACTER SET ascii COLLATE ascii_bin NOT NULL,
  channel    VARCHAR(20) CHARACTER SET ascii COLLATE ascii_bin NOT NULL,
  created_at BIGINT NOT NULL,
  pay_by     BIGINT NOT NULL,
  watched    BOOLEAN NOT NULL DEFAULT TRUE,
  order_ids  LONGBLOB
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_unicode_ci;
CREATE INDEX lots_by_deadline ON lots (watched, pay_by);

-- changed_at is NULL until the first change of status.
CREATE TABLE IF NOT EXISTS orders (
  id         BINARY(16) NOT NULL PRIMARY KEY,
  lot_id     BINARY(16) NOT NULL,
  sale_id    BIGINT NOT NULL,
  owner_id   BIGINT NOT NULL,
  buyer_id   VARBINARY(512) NOT NULL,
  rehearsal  BOOLEAN NOT NULL DEFAULT FALSE,
  status     VARCHAR(20) CHARACTER SET ascii COLLATE ascii_bin NOT NULL DEFAULT 'unpaid',
  revision   INT NOT NULL DEFAULT 1,
  changed_at BIGINT,
  restocked  BOOLEAN NOT NULL DEFAULT FALSE,
  address    TEXT,
  shipment   TEXT
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_unicode_ci;
CREATE INDEX orders_by_buyer ON orders (buyer_id, sale_id);
CREATE INDEX orders_by_sale ON orders (sale_id, status, id);
CREATE INDEX orders_by_owner ON orders (owner_id, rehearsal, status, id);
CREATE INDEX orders_by_status ON orders (rehearsal, status, id);

-- Rejected attempts.
CREATE TABLE IF NOT EXISTS refusals (
  sale_id  BIGINT NOT NULL,
  id       BINARY(16) NOT NULL,
  buyer_id VARBINARY(512) NOT NULL,
  item     INT NOT NULL,
  quantity BIGINT NOT NULL,
  reason   VARCHAR(20) CHARACTER SET ascii COLLATE ascii_bin NOT NULL,
  PRIMARY KEY (sale_id, id)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_unicode_ci;
CREATE INDEX refusals_by_buyer ON refusals (buyer_id, sale_id);

CREATE TABLE IF NOT EXISTS payments (
  order_id    BINARY(16) NOT NULL,
  position    INT NOT NULL,
  reference   VARBINARY(512) NOT NULL,
  amount      BIGINT NOT NULL,
  state       VARCHAR(20) CHARACTER SET ascii COLLATE ascii_bin NOT NULL,
  recorded_at BIGINT NOT NULL,
  PRIMARY KEY (order_id, position)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_unicode_ci;
CREATE INDEX payments_by_state ON payments (state, order_id);

-- The events of one transaction. last_number, the sequence number of the last one, is assigned after the commit.
CREATE TABLE IF NOT EXISTS events (
  id          BIGINT NOT NULL AUTO_INCREMENT PRIMARY KEY,
  last_number BIGINT,
  size        INT NOT NULL,
  at          BIGINT NOT NULL,
  entries     LONGBLOB NOT NULL
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_unicode_ci;
CREATE INDEX events_by_number ON events (last_number, id);

-- One row: the highest sequence number assigned, and the highest pruned.
CREATE TABLE IF NOT EXISTS feed (
  id     INT NOT NULL PRIMARY KEY,
  head   BIGINT NOT NULL,
  pruned BIGINT NOT NULL
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_unicode_ci;

-- Event subscribers. passed is the cursor: the last sequence number read.
CREATE TABLE IF NOT EXISTS followers (
  name       VARCHAR(20) CHARACTER SET ascii COLLATE ascii_bin NOT NULL PRIMARY KEY,
  passed     BIGINT NOT NULL,
  seen_at    BIGINT NOT NULL,
  last_error TEXT NOT NULL
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_unicode_ci;

-- Events whose delivery failed and is to be retried.
CREATE TABLE IF NOT EXISTS deliveries (
  follower VARCHAR(20) CHARACTER SET ascii COLLATE ascii_bin NOT NULL,
  number   BIGINT NOT NULL,
  event_id VARCHAR(64) NOT NULL,
  order_id BINARY(16) NOT NULL,
  type     VARCHAR(20) CHARACTER SET ascii COLLATE ascii_bin NOT NULL,
  body     LONGBLOB NOT NULL,
  at       BIGINT NOT NULL,
  tries    INT NOT NULL,
  due_at   BIGINT NOT NULL,
  PRIMARY KEY (follower, number)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_unicode_ci;
CREATE INDEX deliveries_by_due ON deliveries (follower, due_at);

-- The waiting-room journal.
CREATE TABLE IF NOT EXISTS line_chunks (
  id      BIGINT NOT NULL AUTO_INCREMENT PRIMARY KEY,
  sale_id BIGINT NOT NULL,
  records LONGBLOB NOT NULL
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_unicode_ci;
CREATE INDEX line_chunks_by_sale ON line_chunks (sale_id, id);
