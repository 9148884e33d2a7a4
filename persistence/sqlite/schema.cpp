#include "holdfast/persistence/sqlite/schema.hpp"

#include <array>

namespace holdfast::sqlite {
namespace {

/// "HFST", in the file's header.
constexpr std::int64_t application_id = 0x48465354;

/// Script N takes a ledger from version N to N + 1. Once released, a script never changes: add another.
/// Times are milliseconds since 1970.
constexpr std::array migrations{R"sql(
CREATE TABLE tenures (
  epoch       INTEGER PRIMARY KEY AUTOINCREMENT,
  node        TEXT    NOT NULL,
  has_ended   INTEGER NOT NULL DEFAULT 0,
  swept_until INTEGER NOT NULL
);
CREATE TABLE partitions (
  partition INTEGER PRIMARY KEY,
  epoch     INTEGER NOT NULL
);

CREATE TABLE skus (
  sku     TEXT    PRIMARY KEY,
  epoch   INTEGER NOT NULL,
  buckets INTEGER NOT NULL CHECK (buckets >= 0)
) WITHOUT ROWID;
-- Public. The held units may exceed on_hand: that is a shortfall.
CREATE TABLE stock_levels (
  sku            TEXT    NOT NULL,
  warehouse      TEXT    NOT NULL,
  on_hand        INTEGER NOT NULL CHECK (on_hand >= 0),
  cart           INTEGER NOT NULL CHECK (cart >= 0),
  ordered        INTEGER NOT NULL CHECK (ordered >= 0),
  paid           INTEGER NOT NULL CHECK (paid >= 0),
  safety_setting INTEGER NOT NULL CHECK (safety_setting >= 0),
  priority       INTEGER,
  in_quotas      INTEGER,  -- NULL if the stock has no quotas
  CHECK (in_quotas <= max(on_hand - cart - ordered - paid - safety_setting, 0)),
  PRIMARY KEY (sku, warehouse)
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

-- Append-only, and without an index. A change is one row per movement, or one row if nothing moved.
-- Its first row also has the record: the reservation as the change left it, or the stock call.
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
  record      BLOB
);
-- Public.
CREATE VIEW movements AS
  SELECT sku, warehouse, reservation, source, target, quantity, position, at, change
  FROM journal WHERE quantity IS NOT NULL;

CREATE TABLE sales (
  serial       INTEGER PRIMARY KEY AUTOINCREMENT,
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
  kind        TEXT    NOT NULL,
  sku         TEXT,
  warehouse   TEXT,
  reservation TEXT,
  detail      TEXT    NOT NULL,
  repaired    INTEGER NOT NULL
);
CREATE INDEX differences_by_pass ON differences (pass);
)sql"};

int stored_version(database& db) {
  return db.value<int>("PRAGMA user_version").value_or(0);
}

}  // namespace

int current_schema_version() {
  return static_cast<int>(migrations.size());
}

void check_schema(database& db) {
  const int version = stored_version(db);
  if (db.value<std::int64_t>("PRAGMA application_id") != application_id || version < 1) {
    throw storage_error{"it is damaged, or is not a Holdfast ledger"};
  }
  if (version > current_schema_version()) {
    throw storage_error{
        fmt::format("it was written by a newer version of Holdfast (schema {}; this one reads {})", version,
                    current_schema_version())};
  }
}

void migrate(database& db) {
  if (stored_version(db) == current_schema_version()) return;
  transaction writing{db, transaction::kind::write};
  for (int version = stored_version(db); version < current_schema_version(); ++version) {
    db.execute(migrations.at(version));
  }
  db.execute(fmt::format("PRAGMA application_id = {}; PRAGMA user_version = {}", application_id,
                         current_schema_version()));
  writing.commit();
}

}  // namespace holdfast::sqlite
