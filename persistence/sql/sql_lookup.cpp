#include "holdfast/persistence/sql/sql_lookup.hpp"

#include <algorithm>
#include <map>

#include "holdfast/domain/commands/weight.hpp"
#include "holdfast/persistence/journal/record_codec.hpp"
#include "holdfast/persistence/sql/definition_tables.hpp"
#include "holdfast/persistence/sql/indexed_journal.hpp"
#include "holdfast/persistence/sql/queue_tables.hpp"
#include "holdfast/persistence/sql/stock_tables.hpp"

namespace holdfast::sql {
namespace {

using index_handle = index::shared_index::handle;

constexpr std::int64_t found_weight_max = 8'192;
constexpr std::size_t swept_record_bytes_max = 256;

/// The holds among `entries` that no later entry has changed.
std::vector<overdue_hold> find_open_holds(const indexed_journal& history, const partition_set& partitions,
                                          std::span<const position> entries) {
  std::vector<overdue_hold> holds;
  // Only the last deadline of a cart that has often changed can still apply.
  std::map<reservation_id, position> followed;
  history.source().for_pages_at(entries, [&](const journal_page& page, position entry) {
    const journal_entry& row = page.at(entry);
    const digest key = digest_of_reservation(row.reservation);
    if (row.reservation.empty() || !partitions[partition_of(key)]) return true;
    if (!history.positions(index::digest_of_later(key), entry, 1).empty()) {
      followed[row.reservation] = entry;
    } else if (row.record.size() > swept_record_bytes_max ||
               summarise(row.reservation, row.record).earlier_steps > 0) {
      holds.push_back({row.reservation});
    } else {
      holds.push_back({row.reservation, stored_record{page.record_at(row), entry}});
    }
    return true;
  });

  // A later entry under the digest may be another reservation's.
  const std::vector<std::pair<reservation_id, position>> later_entries{followed.begin(), followed.end()};
  for (std::span rest{later_entries}; !rest.empty();) {
    const std::span some = rest.first(std::min(rest.size(), records_per_read_max));
    std::vector<record_key> keys;
    for (const auto& [id, entry] : some) keys.emplace_back(id);
    for (auto next = some.begin(); const stored_record& latest : history.find(keys)) {
      if (latest.entry == next->second && std::holds_alternative<reservation>(latest.subject))
        holds.push_back({next->first});
      ++next;
    }
    rest = rest.subspan(some.size());
  }
  return holds;
}

}  // namespace

template <class Read>
auto sql_lookup::with_index(Read read) {
  return index_.with_handle([&](index_handle& index) {
    const transaction snapshot{db_, transaction::kind::snapshot};
    journal source{db_};
    return read(indexed_journal{source, index}, index);
  });
}

index_state sql_lookup::advance() {
  const bool is_renewing = index_.renew(db_);
  return with_index([&](const indexed_journal& /*history*/, index_handle& shared) {
    return shared.use([&](index::journal_index& index) {
      const bool is_run_due = shared.is_run_due(index);
      if (is_run_due) index.store_tail();
      const bool has_backlog = is_run_due || index.tidy() || is_renewing;
      return index_state{index.watermark(), index.filters(), has_backlog};
    });
  });
}

key_summary sql_lookup::summarise_keys() {
  return with_index([](const indexed_journal& /*history*/, index_handle& shared) {
    return shared.use([](index::journal_index& index) {
      return key_summary{
          {index.watermark(), index.filters(), true}, index.recent().digests(), index.recent().last().entry};
    });
  });
}

std::vector<stored_record> sql_lookup::find(std::span<const record_key> keys) {
  return with_index([&](const indexed_journal& history, index_handle& /*shared*/) {
    std::vector<stored_record> found;
    found.reserve(keys.size());
    for (std::int64_t weight = 0; found.size() < keys.size() && weight < found_weight_max;) {
      const std::span rest = keys.subspan(found.size());
      for (stored_record& each : history.find(rest.first(std::min(rest.size(), records_per_read_max)))) {
        if (weight >= found_weight_max) break;
        history.complete(each);
        weight += weight_of(each.subject);
        found.push_back(std::move(each));
      }
    }
    return found;
  });
}

overdue_page sql_lookup::overdue(const partition_set& partitions, deadline_cursor after, instant now,
                                 std::size_t limit) {
  return with_index([&](const indexed_journal& history, index_handle& shared) {
    overdue_page page{.next = after};
    std::vector<position> entries;
    for (const deadline_cursor& deadline :
         shared.use([&](index::journal_index& index) { return index.deadlines(after, limit + 1); })) {
      // Another thread may have fed the index an entry that is too new for this snapshot.
      if (deadline.due > now || entries.size() == limit || deadline.entry > history.source().end()) {
        page.next_due = deadline.due;
        page.is_full = deadline.due <= now;
        break;
      }
      page.next = deadline;
      entries.push_back(deadline.entry);
    }
    std::ranges::sort(entries);
    page.holds = find_open_holds(history, partitions, entries);
    return page;
  });
}

stock_reading sql_lookup::load_skus(std::span<const sku_name> skus) {
  return read_skus(db_, skus, journal_fold{});
}

sku_queues_ptr sql_lookup::load_queues(const sku_name& sku, std::size_t waiters_max) {
  return read_queues(db_, sku, waiters_max);
}

std::vector<queue_place> sql_lookup::load_places(const sku_name& sku, queue_ticket after, std::size_t limit) {
  return read_places(db_, sku, after, limit);
}

std::vector<units> sql_lookup::load_allowances(std::span<const allowance_key> keys) {
  return read_allowances(db_, keys);
}

}  // namespace holdfast::sql
