#include "holdfast/persistence/sql/searches.hpp"

#include <map>
#include <set>

#include "holdfast/domain/commands/weight.hpp"
#include "holdfast/persistence/sql/holder_filter.hpp"

namespace holdfast::sql {
namespace {

constexpr std::size_t candidates_per_page_max = 4'096;
constexpr position entries_per_page_max = 65'536;
constexpr std::int64_t page_weight_max = 16'384;
// In pages of the journal.
constexpr std::int64_t holder_budget = 1'024;
constexpr std::int64_t newest_budget = 256;

/// Entries that may be where a reservation of the search begins.
struct candidates {
  std::vector<position> entries;
  std::vector<record_key> ids;
  std::optional<bookmark> next;

  void add(const journal_entry& entry) {
    entries.push_back(entry.at);
    ids.emplace_back(reservation_id{entry.reservation});
  }
};

bool begins_reservation(const journal_entry& entry) {
  return !entry.record.empty() && !entry.reservation.empty() && is_first_cause(entry.why);
}

/// A waiter has no movements, by which its SKU would lead to it.
bool may_find_waiters(const list_reservations& query) {
  return std::ranges::count(query.states, hold_state::waiting) > 0;
}

candidates find_candidates(const indexed_journal& history, const list_reservations& query) {
  candidates found;
  if (query.customer) {
    const std::vector<position> entries =
        history.positions(digest_of(*query.customer), query.after.entry, candidates_per_page_max);
    history.source().for_pages_at(entries, [&](const journal_page& page, position entry) {
      found.add({.at = entry, .reservation = page.at(entry).reservation});
      return true;
    });
  } else if (query.sku && !may_find_waiters(query)) {
    movement_page rows = history.movements({query.sku, {}, query.after, candidates_per_page_max});
    found.next = rows.next;
    for (movement& row : rows.items) {
      if (!row.reservation || row.source != account::free) continue;
      found.entries.push_back(row.entry);
      found.ids.emplace_back(std::move(*row.reservation));
    }
  } else {
    const position start = history.source().skip_archived(query.after.entry);
    history.source().for_each_page(start, [&](const journal_page& page) {
      for (const journal_entry& entry : page.entries()) {
        if (entry.at <= query.after.entry || !begins_reservation(entry)) continue;
        found.add(entry);
        if (found.entries.size() == candidates_per_page_max) return false;
      }
      if (page.last() - start >= entries_per_page_max && page.last() < history.source().end())
        found.next = bookmark{page.last()};
      return !found.next;
    });
  }
  if (found.entries.size() == candidates_per_page_max) found.next = bookmark{found.entries.back()};
  return found;
}

candidates find_newest_candidates(const indexed_journal& history, const list_reservations& query) {
  journal& source = history.source();
  const position end = query.after.entry > 0 ? query.after.entry : source.end() + 1;
  // A page of the newest is asked for again and again, so it does not gather far more than it needs.
  const bool is_selective = !query.states.empty() || query.warehouse || query.channel;
  const std::size_t most = is_selective ? candidates_per_page_max : 4 * query.limit;
  std::int64_t budget = newest_budget;
  candidates found;
  if (query.customer) {
    std::vector<position> entries = history.positions(digest_of(*query.customer));
    entries.erase(std::ranges::lower_bound(entries, end), entries.end());
    std::ranges::reverse(entries);
    source.for_pages_at(entries, [&](const journal_page& page, position entry) {
      found.add({.at = entry, .reservation = page.at(entry).reservation});
      return found.entries.size() < most;
    });
  } else if (query.sku && !may_find_waiters(query)) {
    found.next = history.walk_back(*query.sku, end, budget,
                                   [&](const journal_page& /*page*/, const journal_entry& row) {
                                     if (!row.reservation.empty() && row.source == account::free)
                                       found.add(row);
                                     return found.entries.size() < most;
                                   });
  } else {
    position unread = source.skip_archived_back(end - 1);
    for (; unread > 0 && budget > 0 && found.entries.size() < most; --budget) {
      const page_ptr page = source.page_at(unread);
      for (; unread >= page->first() && found.entries.size() < most; --unread) {
        if (begins_reservation(page->at(unread))) found.add(page->at(unread));
      }
      unread = source.skip_archived_back(unread);
    }
    if (unread > 0) found.next = bookmark{unread + 1};
  }
  if (found.entries.size() == most) found.next = bookmark{found.entries.back()};
  return found;
}

bool is_match(const indexed_journal& history, const list_reservations& query, const reservation& hold,
              position entry) {
  if ((query.customer && hold.customer != query.customer) || (query.channel && hold.channel != query.channel))
    return false;
  if (!query.states.empty() && std::ranges::count(query.states, hold.state) == 0) return false;
  const auto is_wanted = [&](const reservation_line& line) {
    return (!query.sku || line.sku == query.sku) && (!query.warehouse || line.warehouse == query.warehouse);
  };
  const bool is_waiting_for_it =
      !query.warehouse && hold.state == hold_state::waiting && hold.details->wait->sku == query.sku;
  if ((query.sku || query.warehouse) && !is_waiting_for_it && std::ranges::none_of(hold.lines, is_wanted))
    return false;
  // It may have come to the customer, or taken units of the SKU, many times. It is listed at the first.
  if (query.customer) {
    return hold.details->revision == 0 ||
           history.first_under_both(digest_of(*query.customer), hold.id) == entry;
  }
  return !query.sku || may_find_waiters(query) ||
         history.movements({query.sku, hold.id, {}, 1}).items.at(0).entry == entry;
}

}  // namespace

reservation_page search_reservations(const indexed_journal& history, const list_reservations& query) {
  const candidates all =
      query.is_newest_first ? find_newest_candidates(history, query) : find_candidates(history, query);
  reservation_page page{.next = all.next};
  std::vector<stored_record> records;
  std::int64_t weight = 0;
  for (std::size_t at = 0; at < all.ids.size(); ++at) {
    if (at % records_per_read_max == 0) {
      records =
          history.find(std::span{all.ids}.subspan(at, std::min(all.ids.size() - at, records_per_read_max)));
    }
    record& stored = records[at % records_per_read_max].subject;
    auto* hold = std::get_if<reservation>(&stored);
    const bool is_wanted = hold != nullptr && is_match(history, query, *hold, all.entries[at]);
    if (weight >= page_weight_max || (is_wanted && page.items.size() == query.limit)) {
      page.next = bookmark{all.entries[at - 1]};
      break;
    }
    weight += weight_of(stored);
    if (is_wanted) page.items.push_back(std::move(*hold));
  }
  return page;
}

reservation_page find_holders(const indexed_journal& history, stock_reader& stocks,
                              const list_holders& query) {
  units unexplained = 0;
  for (const sku_stock& stock : stocks.read(history.source(), {&query.sku, 1}).found) {
    for (const warehouse_stock& local : stock.warehouses) unexplained += local.level.held();
  }
  reservation_page page;
  holder_filter filter{history};
  std::int64_t budget = holder_budget;
  std::int64_t weight = 0;
  page.next = history.walk_back(
      query.sku, query.before.entry, budget, [&](const journal_page& /*page*/, const journal_entry& row) {
        if (std::optional<reservation> hold = filter.holder_at(row)) {
          unexplained -= hold->held_of(query.sku);
          weight += weight_of_lines(hold->lines.size());
          page.items.push_back(std::move(*hold));
        }
        return unexplained > 0 && page.items.size() < query.limit && weight < page_weight_max &&
               filter.look_ups() < candidates_per_page_max;
      });
  if (unexplained <= 0) page.next.reset();
  return page;
}

}  // namespace holdfast::sql
