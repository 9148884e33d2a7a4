#include "holdfast/persistence/index/level_sums.hpp"

#include "holdfast/persistence/index/derived_file.hpp"
#include "holdfast/persistence/journal/journal_fold.hpp"
#include "holdfast/persistence/sql/balances.hpp"

namespace holdfast::index {
namespace {

constexpr int sums_version = 1;

constexpr const char* sums_schema = R"sql(
CREATE TABLE sums (sku TEXT, warehouse TEXT, on_hand INTEGER, cart INTEGER, ordered INTEGER, paid INTEGER,
                   PRIMARY KEY (sku, warehouse)) WITHOUT ROWID;
)sql";

// A checkpoint may be waiting for the thread.
constexpr std::size_t skus_per_stretch = 131'072;
constexpr position entries_per_stretch = 1'000'000;

}  // namespace

std::optional<level_map> level_sums::read(sql::journal& source, const stock_key& after,
                                          const std::optional<stock_key>& last) {
  try {
    bookmark reached = open();
    if (reached.entry < source.marks().archived) reached = start_from_balances(source);
    if (reached.entry > source.end() || !source.has(reached)) throw unusable{"it follows another history"};
    if (follow(source, reached.entry) < source.end()) return std::nullopt;
    // No UTF-8 text sorts after this byte.
    const stock_key end = last.value_or(stock_key{"\xff", ""});
    return guarded([&] {
      return read_levels(
          db_->query("SELECT * FROM sums WHERE (sku, warehouse) > (?, ?) AND (sku, warehouse) <= (?, ?)",
                     after.sku, after.warehouse, end.sku, end.warehouse));
    });
  } catch (const unusable&) {
    discard();
    return std::nullopt;
  }
}

bookmark level_sums::open() {
  if (!db_) db_.emplace(file_, sqlite::database::access::create);
  return prepare_derived_file(*db_, sums_schema, sums_version);
}

void level_sums::discard() {
  db_.reset();
  remove_derived_file(file_);
}

bookmark level_sums::start_from_balances(sql::journal& source) {
  discard();
  static_cast<void>(open());
  const level_map balances = sql::read_balances(source);
  sql::table rows;
  for (const auto& [key, sum] : balances)
    rows.add_row(key.sku, key.warehouse, sum.on_hand, sum.cart, sum.ordered, sum.paid);
  const bookmark cut{source.marks().archived, source.seal_at(source.marks().archived)};
  add(rows, cut);
  return cut;
}

position level_sums::follow(sql::journal& source, position after) {
  journal_fold fold{after};
  source.for_each_page(after, [&](const journal_page& page) {
    fold.add(page);
    return fold.skus.size() < skus_per_stretch && fold.last - after < entries_per_stretch;
  });
  if (fold.last == after) return after;

  sql::table rows;
  for (const auto& [sku, changed] : fold.skus) {
    for (const auto& [warehouse, stock] : changed.stocks) {
      const levels& moved = stock.moved;
      rows.add_row(sku, warehouse, moved.on_hand, moved.cart, moved.ordered, moved.paid);
    }
  }
  add(rows, {fold.last, source.seal_at(fold.last)});
  return fold.last;
}

void level_sums::add(const sql::table& rows, const bookmark& reached) {
  guarded([&] {
    sql::transaction writing{*db_, sql::transaction::kind::write};
    db_->run_for(
        "INSERT INTO sums ?* ON CONFLICT DO UPDATE SET on_hand = on_hand + excluded.on_hand, "
        "  cart = cart + excluded.cart, ordered = ordered + excluded.ordered, paid = paid + excluded.paid",
        rows);
    store_watermark(*db_, reached);
    writing.commit();
  });
}

}  // namespace holdfast::index
