#include "holdfast/persistence/index/level_sums.hpp"

#include "holdfast/persistence/index/derived_file.hpp"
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

void level_sums::stretch::add(sql::journal& source, const journal_fold& fold) {
  last = {fold.last, source.seal_at(fold.last)};
  for (const auto& [sku, changed] : fold.skus) {
    for (const auto& [warehouse, stock] : changed.stocks) moved[{sku, warehouse}] += stock.moved;
  }
}

void level_sums::note(sql::journal& source, const journal_fold& fold) {
  // The fold of a checkpoint that was cut short lacks the movements that it had stored.
  if (fold.stored.is_under_way()) return;
  if (!noted_ || !source.has(noted_->last)) noted_ = {fold.stored.reached, {fold.stored.reached}};
  if (noted_->last.entry == fold.stored.reached && noted_->moved.size() < skus_per_stretch)
    noted_->add(source, fold);
}

std::optional<level_map> level_sums::read(sql::journal& source, const stock_key& after,
                                          const std::optional<stock_key>& last) {
  try {
    bookmark reached = open();
    if (reached.entry < source.marks().archived) reached = start_from_balances(source);
    if (reached.entry > source.end() || !source.has(reached)) throw unusable{"it follows another history"};
    if (follow(source, store_noted(source, reached.entry)) < source.end()) return std::nullopt;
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
  stretch archived{.last = {source.marks().archived, source.seal_at(source.marks().archived)}};
  for (const auto& [key, sum] : sql::read_balances(source)) archived.moved[{key.sku, key.warehouse}] = sum;
  store(archived);
  return archived.last;
}

/// Stores what was noted if that comes next. Returns where the file then is.
position level_sums::store_noted(sql::journal& source, position after) {
  if (!noted_ || noted_->after > after) return after;
  const stretch noted = *std::exchange(noted_, std::nullopt);
  if (noted.after < after || noted.last.entry > source.end() || !source.has(noted.last)) return after;
  store(noted);
  return noted.last.entry;
}

position level_sums::follow(sql::journal& source, position after) {
  const position until = std::min(after + entries_per_stretch, noted_ ? noted_->after : source.end());
  journal_fold fold{after};
  source.for_each_page(after, [&](const journal_page& page) {
    fold.add(page);
    return fold.skus.size() < skus_per_stretch && fold.last < until;
  });
  if (fold.last == after) return after;
  stretch summed{after};
  summed.add(source, fold);
  store(summed);
  return fold.last;
}

void level_sums::store(const stretch& next) {
  sql::table rows;
  for (const auto& [stock, moved] : next.moved)
    rows.add_row(stock.first, stock.second, moved.on_hand, moved.cart, moved.ordered, moved.paid);
  guarded([&] {
    sql::transaction writing{*db_, sql::transaction::kind::write};
    db_->run_for(
        "INSERT INTO sums ?* ON CONFLICT DO UPDATE SET on_hand = on_hand + excluded.on_hand, "
        "  cart = cart + excluded.cart, ordered = ordered + excluded.ordered, paid = paid + excluded.paid",
        rows);
    store_watermark(*db_, next.last);
    writing.commit();
  });
}

}  // namespace holdfast::index
