-- Times are Unix milliseconds on the Redis clock.

-- +goose Up

CREATE TABLE IF NOT EXISTS meta (
  name  TEXT NOT NULL PRIMARY KEY,
  value VARCHAR(64) NOT NULL
);

CREATE TABLE IF NOT EXISTS users (
  id            BIGINT NOT NULL PRIMARY KEY,
  mobile        TEXT NOT NULL UNIQUE,
  nickname      VARCHAR(40) NOT NULL,
  role          TEXT NOT NULL,
  password_hash VARCHAR(200) NOT NULL,
  created_at    BIGINT NOT NULL
);
CREATE INDEX users_by_role ON users (role, id);
CREATE INDEX users_by_nickname ON users (nickname);

CREATE TABLE IF NOT EXISTS sessions (
  id           BIGINT NOT NULL PRIMARY KEY,
  user_id      BIGINT NOT NULL,
  generation   BIGINT NOT NULL,
  refreshed_at BIGINT NOT NULL
);
CREATE INDEX sessions_by_user ON sessions (user_id);
CREATE INDEX sessions_by_age ON sessions (refreshed_at);

CREATE TABLE IF NOT EXISTS revocations (
  subject    TEXT NOT NULL PRIMARY KEY,
  ends_at    BIGINT NOT NULL,
  changed_at BIGINT NOT NULL
);
CREATE INDEX revocations_by_change ON revocations (changed_at);

-- The action log.
CREATE TABLE IF NOT EXISTS actions (
  id        BIGINT NOT NULL PRIMARY KEY,
  at        BIGINT NOT NULL,
  actor_id  TEXT NOT NULL,
  operation VARCHAR(64) NOT NULL,
  target    TEXT NOT NULL
);

CREATE TABLE IF NOT EXISTS saved_addresses (
  id        BIGINT NOT NULL PRIMARY KEY,
  buyer_id  TEXT NOT NULL,
  address   TEXT NOT NULL,
  chosen_at BIGINT NOT NULL
);
CREATE INDEX saved_addresses_by_buyer ON saved_addresses (buyer_id);

CREATE TABLE IF NOT EXISTS goods (
  id          BIGINT NOT NULL PRIMARY KEY,
  owner_id    BIGINT NOT NULL,
  name        VARCHAR(200) NOT NULL,
  title       VARCHAR(300) NOT NULL,
  description TEXT NOT NULL,
  image_url   VARCHAR(1000) NOT NULL,
  currency    TEXT NOT NULL,
  skus        MEDIUMTEXT NOT NULL,
  rehearsal   BOOLEAN NOT NULL,
  withdrawn   BOOLEAN NOT NULL
);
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
  admission            TEXT NOT NULL,
  turn_seconds         INT NOT NULL,
  seed                 BLOB,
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
);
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
) WITHOUT ROWID;

-- An order batch: the values that orders of one transaction share. watched is true, and order_ids holds their
-- concatenated ids, until pay_by has passed and none of them is unpaid.
CREATE TABLE IF NOT EXISTS lots (
  lot_id     BLOB NOT NULL PRIMARY KEY,
  item       INT NOT NULL,
  goods_name VARCHAR(200) NOT NULL,
  sku        VARCHAR(64) NOT NULL,
  sku_label  VARCHAR(100) NOT NULL,
  price      BIGINT NOT NULL,
  quantity   INT NOT NULL,
  currency   TEXT NOT NULL,
  channel    TEXT NOT NULL,
  created_at BIGINT NOT NULL,
  pay_by     BIGINT NOT NULL,
  watched    BOOLEAN NOT NULL DEFAULT TRUE,
  order_ids  BLOB
);
CREATE INDEX lots_by_deadline ON lots (watched, pay_by);

-- changed_at is NULL until the first change of status.
CREATE TABLE IF NOT EXISTS orders (
  id         BLOB NOT NULL PRIMARY KEY,
  lot_id     BLOB NOT NULL,
  sale_id    BIGINT NOT NULL,
  owner_id   BIGINT NOT NULL,
  buyer_id   TEXT NOT NULL,
  rehearsal  BOOLEAN NOT NULL DEFAULT FALSE,
  status     TEXT NOT NULL DEFAULT 'unpaid',
  revision   INT NOT NULL DEFAULT 1,
  changed_at BIGINT,
  restocked  BOOLEAN NOT NULL DEFAULT FALSE,
  address    TEXT,
  shipment   TEXT
) WITHOUT ROWID;
CREATE INDEX orders_by_buyer ON orders (buyer_id, sale_id);
CREATE INDEX orders_by_sale ON orders (sale_id, status, id);
CREATE INDEX orders_by_owner ON orders (owner_id, rehearsal, status, id);
CREATE INDEX orders_by_status ON orders (rehearsal, status, id);

-- Rejected attempts.
CREATE TABLE IF NOT EXISTS refusals (
  sale_id  BIGINT NOT NULL,
  id       BLOB NOT NULL,
  buyer_id TEXT NOT NULL,
  item     INT NOT NULL,
  quantity BIGINT NOT NULL,
  reason   TEXT NOT NULL,
  PRIMARY KEY (sale_id, id)
) WITHOUT ROWID;
CREATE INDEX refusals_by_buyer ON refusals (buyer_id, sale_id);

CREATE TABLE IF NOT EXISTS payments (
  order_id    BLOB NOT NULL,
  position    INT NOT NULL,
  reference   TEXT NOT NULL,
  amount      BIGINT NOT NULL,
  state       TEXT NOT NULL,
  recorded_at BIGINT NOT NULL,
  PRIMARY KEY (order_id, position)
) WITHOUT ROWID;
CREATE INDEX payments_by_state ON payments (state, order_id);

-- The events of one transaction. last_number, the sequence number of the last one, is assigned after the commit.
CREATE TABLE IF NOT EXISTS events (
  id          INTEGER PRIMARY KEY AUTOINCREMENT,
  last_number BIGINT,
  size        INT NOT NULL,
  at          BIGINT NOT NULL,
  entries     BLOB NOT NULL
);
CREATE INDEX events_by_number ON events (last_number, id);

-- One row: the highest sequence number assigned, and the highest pruned.
CREATE TABLE IF NOT EXISTS feed (
  id     INT NOT NULL PRIMARY KEY,
  head   BIGINT NOT NULL,
  pruned BIGINT NOT NULL
);

-- Event subscribers. passed is the cursor: the last sequence number read.
CREATE TABLE IF NOT EXISTS followers (
  name       TEXT NOT NULL PRIMARY KEY,
  passed     BIGINT NOT NULL,
  seen_at    BIGINT NOT NULL,
  last_error TEXT NOT NULL
);

-- Events whose delivery failed and is to be retried.
CREATE TABLE IF NOT EXISTS deliveries (
  follower TEXT NOT NULL,
  number   BIGINT NOT NULL,
  event_id VARCHAR(64) NOT NULL,
  order_id BLOB NOT NULL,
  type     TEXT NOT NULL,
  body     BLOB NOT NULL,
  at       BIGINT NOT NULL,
  tries    INT NOT NULL,
  due_at   BIGINT NOT NULL,
  PRIMARY KEY (follower, number)
);
CREATE INDEX deliveries_by_due ON deliveries (follower, due_at);

-- The waiting-room journal.
CREATE TABLE IF NOT EXISTS line_chunks (
  id      INTEGER PRIMARY KEY AUTOINCREMENT,
  sale_id BIGINT NOT NULL,
  records BLOB NOT NULL
);
CREATE INDEX line_chunks_by_sale ON line_chunks (sale_id, id);
