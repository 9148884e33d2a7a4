#include <chrono>
#include <thread>

#include <fmt/format.h>

#include "holdfast/persistence/sql/migrations.hpp"

namespace holdfast::sql {
namespace {

/// A node of 0.1 checks the schema only at start-up. One that wakes after the upgrade must find none of the
/// tables `journal`, `nodes`, `partitions` and `tenures`, without which it can write nothing.
constexpr const char* new_tables = R"sql(
-- The first part of the history, kept byte for byte because event ids and cursors hash its rows.
ALTER TABLE journal RENAME TO released_journal;
ALTER TABLE nodes RENAME TO members;
ALTER TABLE ledger RENAME TO old_ledger;
ALTER TABLE skus RENAME TO old_skus;
ALTER TABLE stocks RENAME TO old_stocks;

-- What a movement in released_journal tells only through its record. One that has neither has no row.
CREATE TABLE released_details (
  position    INTEGER PRIMARY KEY,
  channel     TEXT,
  happened_at INTEGER,
  as_of       INTEGER
);

-- One row. The numbers are the last that were given out.
CREATE TABLE ledger (
  identity  TEXT    NOT NULL,
  last_node INTEGER NOT NULL,
  last_plan INTEGER NOT NULL,
  last_sale INTEGER NOT NULL,
  last_pass INTEGER NOT NULL
);
INSERT INTO ledger SELECT identity, last_node, last_plan, last_sale, last_pass FROM old_ledger;

-- The plan. The owner of partition 0 is the writer.
CREATE TABLE owners (
  partition INTEGER PRIMARY KEY,
  owner     INTEGER NOT NULL
);

-- The nodes that were told to stop, and have not come back.
CREATE TABLE departures (
  name TEXT    PRIMARY KEY,
  at   INTEGER NOT NULL
) WITHOUT ROWID;

-- One row, which every commit and every claim of a writer updates.
CREATE TABLE fence (
  term          INTEGER NOT NULL,
  token         INTEGER NOT NULL,
  head          INTEGER NOT NULL,
  confirmed     INTEGER NOT NULL,  -- no failover loses the journal up to here
  swept_until   INTEGER NOT NULL,  -- every hold that was due before this has been expired
  released_head INTEGER NOT NULL,  -- where released_journal ends
  closed_until  INTEGER NOT NULL,  -- domain/journal/closing.hpp describes these two
  closed_before INTEGER
);
INSERT INTO fence
  SELECT 0, 0, head, head, swept_until, head, 0, NULL
  FROM (SELECT coalesce(max(position), 0) AS head FROM released_journal) AS journal CROSS JOIN
       (SELECT coalesce(min(coalesce(swept_until, 0)), 0) AS swept_until
        FROM partitions LEFT JOIN tenures USING (epoch)) AS sweeps;

-- Appended to, and archived from the front. persistence/journal/journal_page.hpp describes the columns.
CREATE TABLE journal_pages (
  last_entry     INTEGER PRIMARY KEY,
  first_entry    INTEGER NOT NULL,
  at             INTEGER NOT NULL,
  ends_commit    INTEGER NOT NULL,
  dated_until    INTEGER NOT NULL,
  movements      TEXT    NOT NULL,
  records        BLOB    NOT NULL,
  effects        TEXT
);

-- One row. Up to `position`, the journal has been replaced by the next two tables.
CREATE TABLE archive (
  position  INTEGER NOT NULL,
  swept_for INTEGER NOT NULL,  -- under this closed_until,
  swept     INTEGER NOT NULL,  -- the thin pages up to here have lost all that they may
  removals  INTEGER NOT NULL   -- how often this row has changed
);
INSERT INTO archive VALUES (0, 0, 0, 0);

CREATE TABLE thin_pages (
  last_entry  INTEGER PRIMARY KEY,
  first_entry INTEGER NOT NULL,
  seal        INTEGER NOT NULL,
  entries     BLOB,
  prints      BLOB    NOT NULL
);
CREATE INDEX thin_pages_with_entries ON thin_pages (last_entry) WHERE entries IS NOT NULL;

-- What the archived movements sum to.
CREATE TABLE balances (
  sku       TEXT    NOT NULL,
  warehouse TEXT    NOT NULL,
  on_hand   INTEGER NOT NULL,
  cart      INTEGER NOT NULL,
  ordered   INTEGER NOT NULL,
  paid      INTEGER NOT NULL,
  queued    INTEGER,  -- null unless the stock took pre-orders then
  PRIMARY KEY (sku, warehouse)
) WITHOUT ROWID;

-- One row. The tables below, and quotas, sales and allowances, are as of `target`. But while a checkpoint is
-- under way, the levels of the SKUs after `last_sku` are still as of `position`.
CREATE TABLE checkpoint (position INTEGER NOT NULL, target INTEGER NOT NULL, last_sku TEXT NOT NULL);
INSERT INTO checkpoint SELECT head, head, '' FROM fence;

CREATE TABLE skus (
  sku     TEXT    PRIMARY KEY,
  stocks  INTEGER NOT NULL,  -- how many rows it has there, so that a lost one shows
  buckets INTEGER NOT NULL,
  waiting INTEGER NOT NULL
) WITHOUT ROWID;
INSERT INTO skus
  SELECT sku, (SELECT count(*) FROM old_stocks WHERE old_stocks.sku = old_skus.sku), buckets, 0 FROM old_skus;

-- A stock is one SKU in one warehouse. The held units may exceed on_hand: that is a shortfall.
CREATE TABLE stocks (
  sku            TEXT    NOT NULL,
  warehouse      TEXT    NOT NULL,
  on_hand        INTEGER NOT NULL,
  cart           INTEGER NOT NULL,
  ordered        INTEGER NOT NULL,
  paid           INTEGER NOT NULL,
  moved_at       INTEGER NOT NULL,  -- when goods last came or left
  safety_setting INTEGER NOT NULL,
  priority       INTEGER,
  counted_at     INTEGER,
  low_at         INTEGER,
  queued         INTEGER NOT NULL,  -- held units that are pre-ordered, and not on the shelf
  deliveries     TEXT,              -- JSON, as in the journal's effects
  PRIMARY KEY (sku, warehouse)
) WITHOUT ROWID;
INSERT INTO stocks
  SELECT sku, warehouse, on_hand, cart, ordered, paid,
         coalesce((SELECT max(at) FROM physical_moves AS moves
                   WHERE moves.sku = old_stocks.sku AND moves.warehouse = old_stocks.warehouse), 0),
         safety_setting, priority, counted_at, NULL, 0, NULL
  FROM old_stocks JOIN held USING (stock);

CREATE TABLE shortfalls (
  sku       TEXT NOT NULL,
  warehouse TEXT NOT NULL,
  PRIMARY KEY (sku, warehouse)
) WITHOUT ROWID;
INSERT INTO shortfalls SELECT sku, warehouse FROM stocks WHERE on_hand < cart + ordered + paid;

-- Every warehouse that has a row in stocks, and how many of those have units that nobody holds.
CREATE TABLE stocked_warehouses (
  warehouse     TEXT    PRIMARY KEY,
  skus_in_stock INTEGER NOT NULL
) WITHOUT ROWID;
INSERT INTO stocked_warehouses
  SELECT warehouse, count(CASE WHEN on_hand > cart + ordered + paid THEN 1 END) FROM stocks GROUP BY warehouse;

CREATE TABLE warehouses (
  name     TEXT    PRIMARY KEY,
  sells    INTEGER NOT NULL,
  priority INTEGER,
  channels TEXT
) WITHOUT ROWID;

CREATE TABLE kit_components (
  kit      TEXT    NOT NULL,
  place    INTEGER NOT NULL,
  sku      TEXT    NOT NULL,
  quantity INTEGER NOT NULL CHECK (quantity > 0),
  PRIMARY KEY (kit, place)
) WITHOUT ROWID;
CREATE INDEX kits_by_component ON kit_components (sku);

-- Waiters, which have no warehouse, and pre-orders. domain/queues/queue_place.hpp describes the columns.
CREATE TABLE queue_places (
  sku           TEXT    NOT NULL,
  ticket        INTEGER NOT NULL,
  quantity      INTEGER NOT NULL CHECK (quantity > 0),
  reservation   TEXT    NOT NULL,
  warehouse     TEXT,
  channel       TEXT,
  expected_at   INTEGER,
  is_whole_cart INTEGER NOT NULL,
  PRIMARY KEY (sku, ticket)
) WITHOUT ROWID;

CREATE INDEX preorders_by_stock ON queue_places (sku, warehouse, ticket) WHERE warehouse IS NOT NULL;

-- With skus, the column sku is empty.
ALTER TABLE sales ADD COLUMN skus TEXT;
ALTER TABLE sales ADD COLUMN windows TEXT;
DROP INDEX sales_by_sku;
CREATE INDEX quotas_by_end ON quotas (until) WHERE until IS NOT NULL;
)sql";

/// For a ledger that had lost a row of `stocks`. Counting what is left would make its SKU look whole.
constexpr const char* count_lost_stocks = R"sql(
UPDATE skus SET stocks = known.stocks
FROM (SELECT sku, count(*) AS stocks
      FROM (SELECT sku, warehouse FROM old_stocks
            UNION SELECT sku, warehouse FROM released_journal WHERE quantity IS NOT NULL) AS named
      GROUP BY sku) AS known
WHERE known.sku = skus.sku;
)sql";

// The two views that take the journal's JSON apart are all that differs between the engines. `page_end` is
// the primary key of their pages, so a condition on it reads only those.

constexpr const char* sqlite_views = R"sql(
DROP VIEW movements;
DROP VIEW stock_levels;

CREATE VIEW paged_movements AS
  SELECT CAST(json_extract(line.value, '$[0]') AS TEXT) AS sku,
         CAST(coalesce(json_extract(line.value, '$[2]'), 'main') AS TEXT) AS warehouse,
         CAST(json_extract(run.value, '$[5]') AS TEXT) AS reservation,
         CAST(json_extract(run.value, '$[2]') AS TEXT) AS source,
         CAST(json_extract(run.value, '$[3]') AS TEXT) AS target,
         CAST(json_extract(line.value, '$[1]') AS INTEGER) AS quantity,
         CAST(first_entry + json_extract(run.value, '$[0]') + line.key AS INTEGER) AS position,
         at,
         CAST(json_extract(run.value, '$[8]') AS TEXT) AS change,
         CAST(json_extract(run.value, '$[1]') AS TEXT) AS cause,
         CAST(json_extract(run.value, '$[7]') AS TEXT) AS key_name,
         CAST(json_extract(run.value, '$[6]') AS TEXT) AS channel,
         CAST(coalesce(json_extract(run.value, '$[9]'), at) AS INTEGER) AS dated,
         last_entry AS page_end
  FROM journal_pages, json_each(movements) AS run, json_each(run.value, '$[4]') AS line;

CREATE VIEW paged_settings AS
  SELECT CAST(json_extract(value, '$[0]') AS TEXT) AS sku,
         CAST(json_extract(value, '$[1]') AS TEXT) AS warehouse,
         json_extract(value, '$[3]') AS safety_setting,
         json_extract(value, '$[4]') AS priority,
         json_extract(value, '$[5]') AS counted_at,
         last_entry AS page_end
  FROM journal_pages, json_each(effects, '$.stocks');
)sql";

constexpr const char* postgres_views = R"sql(
-- Compressing a page would cost the writer more than storing it does.
ALTER TABLE journal_pages SET (toast_tuple_target = 8160), ALTER movements SET STORAGE EXTERNAL,
  ALTER records SET STORAGE EXTERNAL, ALTER effects SET STORAGE EXTERNAL;

CREATE VIEW paged_movements AS
  SELECT (line ->> 0) COLLATE "C" AS sku,
         coalesce(line ->> 2, 'main') COLLATE "C" AS warehouse,
         (run ->> 5) COLLATE "C" AS reservation,
         (run ->> 2) COLLATE "C" AS source,
         (run ->> 3) COLLATE "C" AS target,
         CAST(line ->> 1 AS bigint) AS quantity,
         first_entry + CAST(run ->> 0 AS bigint) + place - 1 AS position,
         at,
         (run ->> 8) COLLATE "C" AS change,
         (run ->> 1) COLLATE "C" AS cause,
         (run ->> 7) COLLATE "C" AS key_name,
         (run ->> 6) COLLATE "C" AS channel,
         coalesce(CAST(run ->> 9 AS bigint), at) AS dated,
         last_entry AS page_end
  FROM journal_pages, jsonb_array_elements(CAST(movements AS jsonb)) AS runs (run),
       jsonb_array_elements(run -> 4) WITH ORDINALITY AS lines (line, place);

CREATE VIEW paged_settings AS
  SELECT (stock ->> 0) COLLATE "C" AS sku,
         (stock ->> 1) COLLATE "C" AS warehouse,
         CAST(stock ->> 3 AS bigint) AS safety_setting,
         CAST(stock ->> 4 AS bigint) AS priority,
         CAST(stock ->> 5 AS bigint) AS counted_at,
         last_entry AS page_end
  FROM journal_pages, jsonb_array_elements(CAST(effects AS jsonb) -> 'stocks') AS stocks (stock);
)sql";

constexpr const char* public_views = R"sql(
{create} movements AS
  SELECT sku, warehouse, NULL AS reservation, source, target, quantity, 0 AS position, closed_before AS at,
         NULL AS change, 'brought_forward' AS cause, NULL AS key_name, NULL AS channel,
         closed_before AS happened_at, NULL AS as_of
  FROM fence CROSS JOIN (
    SELECT sku, warehouse, 'outside' AS source, 'free' AS target, on_hand AS quantity FROM balances
    UNION ALL SELECT sku, warehouse, 'free', 'cart', cart FROM balances
    UNION ALL SELECT sku, warehouse, 'free', 'ordered', ordered FROM balances
    UNION ALL SELECT sku, warehouse, 'free', 'paid', paid FROM balances
  ) AS brought WHERE quantity > 0
  UNION ALL
  SELECT sku, warehouse, reservation, source, target, quantity, position, at, change, cause, key_name,
         channel, coalesce(happened_at, at), CASE WHEN cause = 'count' THEN coalesce(as_of, at) END
  FROM released_journal LEFT JOIN released_details USING (position) WHERE quantity IS NOT NULL
  UNION ALL
  SELECT sku, warehouse, reservation, source, target, quantity, position, at, change, cause, key_name, channel,
         CASE WHEN cause = 'count' THEN at ELSE dated END, CASE WHEN cause = 'count' THEN dated END
  FROM paged_movements;

-- The checkpoint, plus the journal since.
{create} stock_levels AS
  SELECT sku, warehouse, on_hand, cart, ordered, paid, safety_setting, priority, counted_at FROM (
    SELECT sku, warehouse, CAST(sum(on_hand) AS INTEGER) AS on_hand, CAST(sum(cart) AS INTEGER) AS cart,
           CAST(sum(ordered) AS INTEGER) AS ordered, CAST(sum(paid) AS INTEGER) AS paid, max(set_at) AS set_at,
           CAST({safety_setting} AS INTEGER) AS safety_setting, CAST({priority} AS INTEGER) AS priority,
           CAST({counted_at} AS INTEGER) AS counted_at
    FROM (
      SELECT sku, warehouse, on_hand, cart, ordered, paid, safety_setting, priority, counted_at, 0 AS set_at
      FROM stocks
      UNION ALL
      SELECT sku, warehouse, 0, 0, 0, 0, safety_setting, priority, counted_at, page_end
      FROM paged_settings WHERE page_end > (SELECT target FROM checkpoint)
      UNION ALL
      SELECT sku, warehouse,
             CASE 'outside' WHEN source THEN quantity WHEN target THEN -quantity ELSE 0 END,
             CASE 'cart' WHEN target THEN quantity WHEN source THEN -quantity ELSE 0 END,
             CASE 'ordered' WHEN target THEN quantity WHEN source THEN -quantity ELSE 0 END,
             CASE 'paid' WHEN target THEN quantity WHEN source THEN -quantity ELSE 0 END,
             NULL, NULL, NULL, -1
      FROM paged_movements WHERE page_end > (SELECT position FROM checkpoint)
        AND (page_end > (SELECT target FROM checkpoint) OR sku > (SELECT last_sku FROM checkpoint))
    ) AS parts GROUP BY sku, warehouse
  ) AS sums;

DROP TABLE old_ledger;
DROP TABLE old_skus;
DROP TABLE old_stocks;
DROP TABLE held;
DROP TABLE partitions;
DROP TABLE tenures;
)sql";

/// A running node beats four times a second.
constexpr millis recent_beat{3'000};
constexpr millis beat_wait{1'250};

}  // namespace

void upgrade_to_schema_2(connection& db) {
  const bool is_postgres = db.kind() == connection::engine::postgres;
  // A reader that never ends its transaction would otherwise hold the upgrade up for ever.
  if (is_postgres) db.execute("SET LOCAL lock_timeout = '10s'");
  db.execute(new_tables);
  if (db.value<int>("SELECT 1 FROM held LEFT JOIN old_stocks USING (stock) WHERE sku IS NULL LIMIT 1"))
    db.execute(count_lost_stocks);
  fill_released_details(db);

  db.execute(is_postgres ? postgres_views : sqlite_views);

  // Beside max(), SQLite takes a bare column from the row that has the maximum.
  const auto latest = [&](const char* column) {
    return is_postgres ? fmt::format("(array_agg({} ORDER BY set_at DESC))[1]", column) : column;
  };
  // Replacing a view keeps the grants on it, and the shop's own views that use it.
  db.execute(fmt::format(
      fmt::runtime(public_views), fmt::arg("create", is_postgres ? "CREATE OR REPLACE VIEW" : "CREATE VIEW"),
      fmt::arg("safety_setting", latest("safety_setting")), fmt::arg("priority", latest("priority")),
      fmt::arg("counted_at", latest("counted_at"))));
}

void refuse_beside_released_nodes(connection& db) {
  const instant now = db.server_time().value_or(std::chrono::floor<millis>(std::chrono::system_clock::now()));
  try {
    const auto last_beat = db.value<instant>("SELECT max(beat_at) FROM nodes");
    if (!last_beat || *last_beat < now - recent_beat) return;
    std::this_thread::sleep_for(beat_wait);
    const auto running = db.value<std::string>("SELECT name FROM nodes WHERE beat_at > ?", *last_beat);
    if (!running) return;
    throw storage_error{fmt::format(
        "the node '{}' still runs Holdfast 0.1 on it; stop every such node, and this one will upgrade it",
        *running)};
  } catch (const storage_error&) {
    // A node that started at the same time may have upgraded it meanwhile.
    if (db.schema_version() == 1) throw;
  }
}

}  // namespace holdfast::sql
