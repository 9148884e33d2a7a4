#include "holdfast/persistence/sql/sql_reader.hpp"

#include <algorithm>

#include <spdlog/spdlog.h>

#include "holdfast/domain/commands/weight.hpp"
#include "holdfast/persistence/record_codec.hpp"
#include "holdfast/persistence/sql/event_reader.hpp"
#include "holdfast/persistence/sql/journal_table.hpp"
#include "holdfast/persistence/sql/reconciliation_tables.hpp"
#include "holdfast/persistence/sql/sale_tables.hpp"
#include "holdfast/persistence/sql/searches.hpp"
#include "holdfast/persistence/sql/stock_tables.hpp"
#include "holdfast/persistence/sql/subscriber_table.hpp"

namespace holdfast::sql {
namespace {

constexpr std::int64_t found_weight_max = 8'192;

void check_bookmark(connection& db, const bookmark& start) {
  if (is_of_this_journal(db, start)) return;
  throw lost_bookmark{
      "the cursor is not of this ledger's history, which may have been restored from a backup; start again "
      "without it"};
}

/// Checks the bookmark that a page starts from, and seals the one that it ends with.
auto from_bookmark(connection& db, const bookmark& start, const auto& read_page) {
  check_bookmark(db, start);
  auto page = read_page();
  if (page.next) page.next->seal = seal_of(db, page.next->entry);
  return page;
}

}  // namespace

template <class Read>
auto sql_reader::with_index(Read read) {
  const auto attempt = [&] {
    const transaction snapshot{db_, transaction::kind::snapshot};
    catch_up();
    return read(*index_);
  };
  try {
    return attempt();
  } catch (const index::unusable& failure) {
    spdlog::warn("building {} again from the ledger: {}", index_file_.string(), failure.what());
    index_.reset();
    index::journal_index::remove(index_file_);
    return attempt();
  }
}

void sql_reader::catch_up() {
  // After a reconnect the tail may be of entries that the server no longer has.
  if (std::exchange(generation_, db_.generation()) != db_.generation()) index_.reset();
  if (!index_) {
    auto opened = std::make_unique<index::journal_index>(index_file_);
    if (opened->watermark() > 0 && seal_of(db_, opened->watermark()) != opened->seal()) {
      throw index::unusable{"it follows another ledger, or a later state of this one"};
    }
    index_ = std::move(opened);
  }
  // A full slice means a long way to go, and the tail must not grow all the way.
  while (follow_journal(db_, index_->recent(), entries_per_run_) == entries_per_run_) store_tail();
}

void sql_reader::store_tail() {
  index_->store_tail(seal_of(db_, index_->recent().last()).value());
}

index_state sql_reader::advance() {
  return with_index([&](index::journal_index& index) {
    const bool is_run_due =
        index.recent().last() - index.watermark() >= static_cast<position>(entries_per_run_);
    if (is_run_due) store_tail();
    const bool has_backlog = is_run_due || index.tidy();
    return index_state{index.watermark(), index.filters(), has_backlog};
  });
}

key_summary sql_reader::summarise_keys() {
  return with_index([](index::journal_index& index) {
    return key_summary{
        {index.watermark(), index.filters(), true}, index.recent().digests(), index.recent().last()};
  });
}

std::vector<record> sql_reader::find(std::span<const record_key> keys) {
  return with_index([&](index::journal_index& index) {
    std::vector<record> found;
    found.reserve(keys.size());
    std::int64_t weight = 0;
    for (std::size_t done = 0; done < keys.size(); ++done) {
      if (done == found.size()) {
        indexed_journal{db_, index}.find_some(
            keys.subspan(done, std::min(keys.size() - done, records_per_read_max)), found);
      }
      weight += weight_of(found[done]);
      if (weight < found_weight_max) continue;
      found.resize(done + 1);
      break;
    }
    return found;
  });
}

overdue_page sql_reader::overdue(const partition_set& partitions, deadline_cursor after, instant now,
                                 std::size_t limit) {
  return with_index([&](index::journal_index& index) {
    overdue_page page{.next = after};
    std::vector<position> entries;
    for (const deadline_cursor& deadline : index.deadlines(after, limit + 1)) {
      if (deadline.due > now || entries.size() == limit) {
        page.next_due = deadline.due;
        page.is_full = deadline.due <= now;
        break;
      }
      page.next = deadline;
      entries.push_back(deadline.entry);
    }
    page.holds.reserve(entries.size());
    std::vector<std::pair<position, reservation_id>> perhaps_changed;
    visit_small_records(db_, entries, [&](position entry, std::string_view id, std::string_view encoded) {
      const digest key = digest_of_reservation(id);
      if (!partitions[partition_of(key)]) return;
      // A deadline stands as long as no later entry has changed its reservation.
      if (!index.positions(index::digest_of_later(key), entry, 1).empty()) {
        perhaps_changed.emplace_back(entry, id);
      } else if (encoded.empty()) {
        page.holds.push_back({id});
      } else {
        page.holds.push_back({id, std::get<reservation>(decode(id, encoded))});
      }
    });
    for (auto& [entry, id] : perhaps_changed) {
      if (indexed_journal{db_, index}.find_latest(id).first == entry) page.holds.push_back({std::move(id)});
    }
    return page;
  });
}

std::vector<sku_stock> sql_reader::stock(std::span<const sku_name> skus) {
  const transaction snapshot{db_, transaction::kind::snapshot};
  return read_skus(db_, skus);
}

std::vector<sku_name> sql_reader::skus_after(const sku_name& after, std::size_t limit) {
  return read_sku_names(db_, after, limit);
}

movement_page sql_reader::movements(const list_movements& query) {
  return with_index([&](index::journal_index& index) {
    return from_bookmark(db_, query.after, [&] { return indexed_journal{db_, index}.movements(query); });
  });
}

reservation_page sql_reader::reservations(const list_reservations& query) {
  return with_index([&](index::journal_index& index) {
    return from_bookmark(db_, query.after, [&] { return search_reservations({db_, index}, query); });
  });
}

reservation_page sql_reader::holders(const list_holders& query) {
  return with_index([&](index::journal_index& index) {
    return from_bookmark(db_, query.before, [&] { return find_holders({db_, index}, query); });
  });
}

std::pair<std::vector<sku_stock>, movement_page> sql_reader::history(const read_history& query) {
  return with_index([&](index::journal_index& index) {
    return std::pair{read_skus(db_, {&query.sku, 1}), from_bookmark(db_, query.before, [&] {
                       return indexed_journal{db_, index}.newest_movements(query);
                     })};
  });
}

event_page sql_reader::events(const list_events& query) {
  const transaction snapshot{db_, transaction::kind::snapshot};
  if (query.after) check_bookmark(db_, *query.after);
  return read_events(db_, query.after ? query.after->entry : head(), query.limit);
}

subscriber_list sql_reader::subscribers(instant now) {
  const transaction snapshot{db_, transaction::kind::snapshot};
  return read_subscribers(db_, now);
}

position sql_reader::head() {
  return head_of_journal(db_);
}

shortfall_page sql_reader::shortfalls(const list_shortfalls& query) {
  return with_index([&](index::journal_index& index) { return find_shortfalls({db_, index}, query); });
}

void sql_reader::find_moves_since(std::span<change::count* const> counts) {
  const transaction snapshot{db_, transaction::kind::snapshot};
  read_physical_moves(db_, counts);
}

std::optional<sale> sql_reader::find_sale(const sale_name& name) {
  return sql::read_sale(db_, name);
}

level_page sql_reader::check_levels(const stock_key& after, std::size_t limit) {
  return with_index([&](index::journal_index& index) {
    const index::level_map stored =
        index::read_levels(db_.query("SELECT sku, warehouse, on_hand, cart, ordered, paid FROM stock_levels "
                                     "WHERE (sku, warehouse) > (?, ?) ORDER BY sku, warehouse LIMIT ?",
                                     after.sku, after.warehouse, limit));
    level_page page{.checked = std::ssize(stored)};
    if (stored.size() == limit) page.next = stored.rbegin()->first;
    page.differences = index::compare_levels(stored, index.sums(after, page.next));
    return page;
  });
}

std::optional<kept_reconciliation> sql_reader::last_reconciliation() {
  const transaction snapshot{db_, transaction::kind::snapshot};
  return read_last_reconciliation(db_);
}

}  // namespace holdfast::sql
