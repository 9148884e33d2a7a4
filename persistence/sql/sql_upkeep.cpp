#include "holdfast/persistence/sql/sql_upkeep.hpp"

#include "holdfast/persistence/sql/archive_tables.hpp"
#include "holdfast/persistence/sql/physical_moves.hpp"
#include "holdfast/persistence/sql/reconciliation_tables.hpp"
#include "holdfast/persistence/sql/thinning.hpp"

namespace holdfast::sql {

position sql_upkeep::checkpoint(position until) {
  return advance_checkpoint(db_, until, skus_per_slice_, std::bind_front(&index::level_sums::note, &sums_));
}

journal sql_upkeep::journal_until(position until) {
  journal source{db_};
  if (source.end() < until) throw storage_error{"the journal has lost commits that were confirmed"};
  source.end_at(until);
  return source;
}

stock_reading sql_upkeep::stock_at(position until, std::span<const sku_name> skus) {
  const transaction snapshot{db_, transaction::kind::snapshot};
  journal source = journal_until(until);
  return stocks_.read(source, skus);
}

std::vector<units> sql_upkeep::moves_since(position until, std::span<const count_stock> counts) {
  return index_.with_handle([&](index::shared_index::handle& index) {
    const transaction snapshot{db_, transaction::kind::snapshot};
    journal source = journal_until(until);
    return read_moves_since({source, index}, counts);
  });
}

level_page sql_upkeep::check_levels(const stock_key& after, std::size_t limit) {
  const transaction snapshot{db_, transaction::kind::snapshot};
  journal source{db_};
  source.end_at(source.marks().checkpoint.target);
  index::level_map stored =
      index::read_levels(db_.query("SELECT sku, warehouse, on_hand, cart, ordered, paid FROM stocks "
                                   "WHERE (sku, warehouse) > (?, ?) ORDER BY sku, warehouse LIMIT ?",
                                   after.sku, after.warehouse, limit));
  if (source.marks().checkpoint.is_under_way()) {
    const journal_fold& lacking = stocks_.follow(source);
    for (auto& [key, level] : stored) level += lacking.moved_in(key.sku, key.warehouse);
  }
  level_page page{.checked = std::ssize(stored)};
  if (stored.size() == limit) page.next = stored.rbegin()->first;
  std::optional<index::level_map> summed = sums_.read(source, after, page.next);
  if (!summed) return {.next = after};
  page.differences = index::compare_levels(stored, std::move(*summed));
  return page;
}

archive_step sql_upkeep::plan_closing(instant before, instant now,
                                      std::span<const std::string> own_subscribers) {
  const transaction snapshot{db_, transaction::kind::snapshot};
  journal source = journal::confirmed_in(db_);
  return find_closing(source, before, now, own_subscribers);
}

answer sql_upkeep::remove(const remove_slice& request) {
  return thin_journal(db_, index_, request);
}

void sql_upkeep::keep(const reconciliation& pass, deadline_cursor checked_until) {
  transaction writing{db_, transaction::kind::write};
  store_reconciliation(db_, pass, checked_until);
  writing.commit();
}

std::optional<kept_reconciliation> sql_upkeep::last_reconciliation() {
  const transaction snapshot{db_, transaction::kind::snapshot};
  return read_last_reconciliation(db_);
}

}  // namespace holdfast::sql
