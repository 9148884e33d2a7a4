#include "holdfast/persistence/sql/indexed_journal.hpp"

#include <algorithm>
#include <iterator>

#include <boost/range/adaptor/reversed.hpp>

#include "holdfast/persistence/journal/record_codec.hpp"
#include "holdfast/persistence/sql/event_reader.hpp"

namespace holdfast::sql {
namespace {

/// Fills a page with the movements that fit a query, from pages of the journal that it is given in order.
class movement_collector {
public:
  explicit movement_collector(const list_movements& query) : query_(query), reached_(query.after.entry) {}

  /// Returns whether it wants more.
  bool add(const journal_page& page) {
    for (const journal_entry& entry : page.entries()) {
      if (entry.at <= reached_ || !is_wanted(entry)) continue;
      if (found.items.size() == query_.limit) {
        found.next = bookmark{found.items.back().entry};
        return false;
      }
      found.items.push_back(movement_at(page, entry));
    }
    reached_ = std::max(reached_, page.last());
    return true;
  }

  [[nodiscard]] position reached() const { return reached_; }

  movement_page found;

private:
  [[nodiscard]] bool is_wanted(const journal_entry& entry) const {
    return entry.quantity != 0 && (!query_.sku || entry.sku == query_.sku->text()) &&
           (!query_.reservation || entry.reservation == query_.reservation->text());
  }

  const list_movements& query_;
  position reached_;
};

}  // namespace

std::vector<position> indexed_journal::positions(digest key, position after, std::size_t limit) const {
  std::vector<position> found =
      index_.use([&](index::journal_index& index) { return index.positions(key, after, limit); });
  // Other threads feed the index too.
  found.erase(std::ranges::upper_bound(found, source_.end()), found.end());
  return found;
}

std::vector<position> indexed_journal::entries_under(digest key) const {
  std::vector<position> entries;
  std::ranges::set_union(positions(key), positions(index::digest_of_later(key)), std::back_inserter(entries));
  return entries;
}

position indexed_journal::first_under_both(digest key, const reservation_id& id) const {
  std::vector<position> shared;
  std::ranges::set_intersection(positions(key), entries_of(id), std::back_inserter(shared));
  return shared.empty() ? 0 : shared.front();
}

stored_record indexed_journal::find_among_all(const record_key& key) const {
  const std::vector<position> candidates = entries_under(digest_of(key));
  for (const position entry : boost::adaptors::reverse(candidates)) {
    const page_ptr page = source_.page_at(entry);
    if (page->is_thin() && std::ranges::count(page->archived_keys(), print_of(key)) > 0) return {{}, entry};
    const journal_entry& row = page->at(entry);
    // A SKU's pointers lead to the ends of pages, where there need be no record.
    if (row.record.empty() || (row.reservation.empty() && row.change.empty())) continue;
    if (record stored = page->record_at(row); is_stored_under(stored, key)) return {std::move(stored), entry};
  }
  return {};
}

/// The last entry under a digest is nearly always the key's own, so those are read together.
std::vector<stored_record> indexed_journal::find(std::span<const record_key> keys) const {
  std::vector<std::pair<position, std::size_t>> wanted;
  for (std::size_t at = 0; at < keys.size(); ++at) {
    const digest key = digest_of(keys[at]);
    std::vector<position> candidates = positions(index::digest_of_later(key));
    if (candidates.empty()) candidates = positions(key);
    if (!candidates.empty()) wanted.emplace_back(candidates.back(), at);
  }
  std::ranges::sort(wanted);
  std::vector<position> entries(wanted.size());
  std::ranges::transform(wanted, entries.begin(), &std::pair<position, std::size_t>::first);

  std::vector<stored_record> found(keys.size());
  auto next = wanted.begin();
  source_.for_pages_at(entries, [&](const journal_page& page, position entry) {
    if (const journal_entry& row = page.at(entry); !row.record.empty())
      found[next->second] = {page.record_at(row), entry};
    ++next;
    return true;
  });
  for (const auto& [entry, at] : wanted) {
    if (!is_stored_under(found[at].subject, keys[at])) found[at] = find_among_all(keys[at]);
    if (is_archived(found[at].subject, found[at].entry, source_.marks().closed)) found[at].subject = {};
  }
  return found;
}

void indexed_journal::complete_released(reservation& hold, position entry) const {
  // Nothing changes an expired reservation and leaves it so, and its units came from where it stood.
  if (hold.state == hold_state::expired) {
    hold.lapsed_from =
        source_.page_at(entry)->at(entry).source == account::cart ? hold_state::cart : hold_state::ordered;
  }

  if (std::ranges::none_of(hold.lines, &reservation_line::shipped)) return;
  std::vector<position> changes = entries_of(hold.id);
  std::ranges::reverse(changes);
  source_.for_pages_at(changes, [&](const journal_page& page, position change) {
    const journal_entry& row = page.at(change);
    if (row.reservation == hold.id.text() && (row.why == cause::ship || row.why == cause::counted_ship))
      hold.left_at = row.happened_at.value_or(row.time);
    return !hold.left_at;
  });
}

void indexed_journal::complete(stored_record& found) const {
  auto* hold = std::get_if<reservation>(&found.subject);
  if (hold == nullptr) return;
  if (found.entry <= source_.marks().released) complete_released(*hold, found.entry);
  const std::string& id = hold->id.text();
  std::size_t missing = std::exchange(hold->steps_left_out, 0);
  if (missing == 0) return;

  std::vector<position> earlier = positions(index::digest_of_steps(digest_of(hold->id)));
  earlier.erase(std::ranges::lower_bound(earlier, found.entry), earlier.end());
  std::ranges::reverse(earlier);
  std::ranges::reverse(hold->steps);
  source_.for_pages_at(earlier, [&](const journal_page& page, position entry) {
    const journal_entry& row = page.at(entry);
    if (row.reservation != id || row.record.empty()) return true;
    const std::vector<step_mark> steps = std::get<reservation>(page.record_at(row)).steps;
    hold->steps.insert(hold->steps.end(), steps.rbegin(), steps.rend());
    missing -= std::min(missing, steps.size());
    return missing > 0;
  });
  if (missing > 0) throw storage_error{fmt::format("the journal has lost steps of '{}'", id)};
  std::ranges::reverse(hold->steps);
}

movement_page indexed_journal::movements(const list_movements& query) const {
  movement_collector collector{query};
  const auto collect = [&](const journal_page& page, position /*entry*/) { return collector.add(page); };
  if (query.reservation) {
    for (const position entry : entries_under(digest_of(*query.reservation))) {
      // In the rows of schema 1, a change may run on into the next page.
      for (position at = entry; !collector.found.next && at <= source_.end();) {
        const page_ptr page = source_.page_at(at);
        collector.add(*page);
        at = page->last() + 1;
        if (at > source_.marks().released || page->at(page->last()).reservation != query.reservation->text())
          break;
      }
    }
  } else if (query.sku) {
    // Each page has at least one of the SKU's movements, unless its digest is another's too.
    while (!collector.found.next) {
      const std::vector<position> pages =
          positions(digest_of(*query.sku), collector.reached(), query.limit + 1);
      if (pages.empty()) break;
      source_.for_pages_at(pages, collect);
    }
  } else {
    source_.for_each_page(query.after.entry, [&](const journal_page& page) { return collector.add(page); });
  }
  return std::move(collector.found);
}

movement_page indexed_journal::newest_movements(const read_history& query) const {
  movement_page found;
  auto budget = static_cast<std::int64_t>(query.limit) + 2;
  bool is_at_cut = false;
  found.next = walk_back(query.sku, query.before.entry, budget,
                         [&](const journal_page& page, const journal_entry& entry) {
                           is_at_cut = page.is_thin();
                           if (is_at_cut || found.items.size() == query.limit) return false;
                           found.items.push_back(movement_at(page, entry));
                           return true;
                         });
  if (is_at_cut) found.next.reset();
  if (found.items.size() == query.limit && found.next) found.next->entry = found.items.back().entry;
  return found;
}

std::optional<bookmark> indexed_journal::walk_back(
    const sku_name& sku, position before, std::int64_t& budget,
    const std::function<bool(const journal_page&, const journal_entry&)>& visit) const {
  position end = before > 0 ? before : std::numeric_limits<position>::max();
  std::vector<position> pages = positions(digest_of(sku));
  // The first page that ends at `end` or later may begin before it.
  if (const auto first_late = std::ranges::lower_bound(pages, end); first_late != pages.end())
    pages.erase(first_late + 1, pages.end());
  std::ranges::reverse(pages);

  std::optional<bookmark> reached;
  bool has_stopped = false;
  source_.for_pages_at(pages, [&](const journal_page& page, position /*last*/) {
    // An index from before the archive has many pointers into one thin page.
    if (page.first() >= end) return true;
    has_stopped = --budget < 0 && reached;
    for (auto entry = page.entries().rbegin(); !has_stopped && entry != page.entries().rend(); ++entry) {
      if (entry->at >= end || entry->quantity == 0 || entry->sku != sku.text()) continue;
      reached = bookmark{entry->at};
      has_stopped = !visit(page, *entry);
    }
    end = page.first();
    return !has_stopped;
  });
  return has_stopped ? reached : std::nullopt;
}

}  // namespace holdfast::sql
