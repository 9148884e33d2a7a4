#include "holdfast/persistence/sql/migrations.hpp"

namespace holdfast::sql {
namespace {

constexpr const char* script = R"sql(
-- One row. The numbers are the last that were given out.
CREATE TABLE ledger (
  identity    TEXT    NOT NULL,
  last_node   INTEGER NOT NULL DEFAULT 0,
  last_plan   INTEGER NOT NULL DEFAULT 0,
  last_tenure INTEGER NOT NULL DEFAULT 0,
  last_sale   INTEGER NOT NULL DEFAULT 0,
  last_pass   INTEGER NOT NULL DEFAULT 0,
  -- Rises when a SKU or a sale changes without an entry in the journal.
  last_revision INTEGER NOT NULL DEFAULT 0
);

CREATE TABLE nodes (
  node       INTEGER PRIMARY KEY,
  name       TEXT    NOT NULL,
  address    TEXT    NOT NULL,
  beat_at    INTEGER NOT NULL,
  is_able    INTEGER NOT NULL,
  buckets    INTEGER NOT NULL,
  hears      TEXT    NOT NULL,  -- node numbers, with spaces between
  has_served INTEGER NOT NULL
);
-- The plan names a partition's owner, who then claims it under a tenure.
CREATE TABLE partitions (
  partition INTEGER PRIMARY KEY,
  owner     INTEGER NOT NULL,
  epoch     INTEGER NOT NULL DEFAULT 0
);
CREATE TABLE tenures (
  epoch       INTEGER PRIMARY KEY,
  has_ended   INTEGER NOT NULL,
  swept_until INTEGER NOT NULL
);

CREATE TABLE skus (
  sku     TEXT    PRIMARY KEY,
  epoch   INTEGER NOT NULL,
  buckets INTEGER NOT NULL CHECK (buckets >= 0)
) WITHOUT ROWID;
-- A stock is one SKU in one warehouse.
CREATE TABLE stocks (
  sku            TEXT    NOT NULL,
  warehouse      TEXT    NOT NULL,
  stock          INTEGER NOT NULL,
  on_hand        INTEGER NOT NULL CHECK (on_hand >= 0),
  safety_setting INTEGER NOT NULL CHECK (safety_setting >= 0),
  priority       INTEGER,
  counted_at     INTEGER,
  PRIMARY KEY (sku, warehouse)
) WITHOUT ROWID;
-- Only what an order changes, so that a batch over a wide catalogue writes few pages.
-- The held units may exceed on_hand: that is a shortfall.
CREATE TABLE held (
  stock   INTEGER PRIMARY KEY,
  cart    INTEGER NOT NULL CHECK (cart >= 0),
  ordered INTEGER NOT NULL CHECK (ordered >= 0),
  paid    INTEGER NOT NULL CHECK (paid >= 0),
  shared  INTEGER CHECK (shared >= 0)  -- what is available outside the quotas; NULL if there are none
);
-- Public.
CREATE VIEW stock_levels AS
  SELECT sku, warehouse, on_hand, cart, ordered, paid, safety_setting, priority, counted_at
  FROM stocks JOIN held USING (stock);
-- What came in less what left, by the time when it did. A count of an earlier time allows for these.
CREATE TABLE physical_moves (
  sku       TEXT    NOT NULL,
  warehouse TEXT    NOT NULL,
  at        INTEGER NOT NULL,
  net       INTEGER NOT NULL,
  PRIMARY KEY (sku, warehouse, at)
) WITHOUT ROWID;
CREATE TABLE quotas (
  sku       TEXT    NOT NULL,
  warehouse TEXT    NOT NULL,
  channel   TEXT    NOT NULL,
  unsold    INTEGER NOT NULL CHECK (unsold >= 0),
  keep      INTEGER NOT NULL,
  borrow    INTEGER NOT NULL,
  until     INTEGER,
  PRIMARY KEY (sku, warehouse, channel)
) WITHOUT ROWID;

-- Append-only, and indexed by position alone. A change is one row per movement, or one row if nothing moved.
-- Its first row also has the record: the reservation as the change left it, or the stock call.
-- A row with neither a reservation nor a change says that a SKU has sold out, or the like.
CREATE TABLE journal (
  position    INTEGER PRIMARY KEY,
  at          INTEGER NOT NULL,
  reservation TEXT,
  change      TEXT,
  sku         TEXT,
  warehouse   TEXT,
  source      TEXT,
  target      TEXT,
  quantity    INTEGER CHECK (quantity > 0),
  deadline    INTEGER,
  cause       TEXT    NOT NULL,
  customer    TEXT,  -- only where a reservation is made
  key_name    TEXT,
  record      BLOB
);
-- Public.
CREATE VIEW movements AS
  SELECT sku, warehouse, reservation, source, target, quantity, position, at, change, cause, key_name
  FROM journal WHERE quantity IS NOT NULL;

-- How far each webhook, and Redis, has followed the journal, and which node serves it.
CREATE TABLE subscribers (
  name     TEXT    PRIMARY KEY,
  kind     TEXT    NOT NULL,
  holder   INTEGER NOT NULL,
  position INTEGER NOT NULL,
  failure  TEXT
) WITHOUT ROWID;

CREATE TABLE sales (
  serial       INTEGER PRIMARY KEY,
  name         TEXT NOT NULL UNIQUE,
  sku          TEXT NOT NULL,
  channel      TEXT,
  opens_at     INTEGER,
  closes_at    INTEGER,
  per_customer INTEGER
);
CREATE INDEX sales_by_sku ON sales (sku);
CREATE TABLE allowances (
  sale     INTEGER NOT NULL,
  customer TEXT    NOT NULL,
  taken    INTEGER NOT NULL CHECK (taken >= 0),
  PRIMARY KEY (sale, customer)
) WITHOUT ROWID;

-- Every pass of the reconciler that found a difference, and the last one.
CREATE TABLE reconciliations (
  pass           INTEGER PRIMARY KEY,
  finished_at    INTEGER NOT NULL,
  checked        INTEGER NOT NULL,
  deadline_due   INTEGER NOT NULL,
  deadline_entry INTEGER NOT NULL
);
CREATE TABLE differences (
  pass        INTEGER NOT NULL,
  number      INTEGER NOT NULL,
  kind        TEXT    NOT NULL,
  sku         TEXT,
  warehouse   TEXT,
  reservation TEXT,
  detail      TEXT    NOT NULL,
  repaired    INTEGER NOT NULL,
  PRIMARY KEY (pass, number)
) WITHOUT ROWID;
)sql";

}  // namespace

void create_schema_1(connection& db) {
  db.execute(script);
}

}  // namespace holdfast::sql
