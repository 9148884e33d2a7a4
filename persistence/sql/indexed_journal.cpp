#include "holdfast/persistence/sql/indexed_journal.hpp"

#include <algorithm>
#include <limits>

#include <boost/range/adaptor/reversed.hpp>

#include "holdfast/persistence/sql/journal_table.hpp"

namespace holdfast::sql {

std::vector<position> indexed_journal::entries_under(digest key) const {
  std::vector<position> entries;
  std::ranges::set_union(index_.positions(key), index_.positions(index::digest_of_later(key)),
                         std::back_inserter(entries));
  return entries;
}

std::pair<position, record> indexed_journal::find_latest(const record_key& key) const {
  const std::vector<position> candidates = entries_under(digest_of(key));
  for (const position entry : boost::adaptors::reverse(candidates)) {
    record stored = std::move(read_records(db_, {&entry, 1}).front());
    if (is_stored_under(stored, key)) return {entry, std::move(stored)};
  }
  return {};
}

/// The last entry under a digest is nearly always the key's own, so those are read together.
void indexed_journal::find_some(std::span<const record_key> keys, std::vector<record>& found) const {
  std::vector<position> entries;
  std::vector<std::size_t> places;
  for (std::size_t at = 0; at < keys.size(); ++at) {
    const digest key = digest_of(keys[at]);
    std::vector<position> candidates = index_.positions(index::digest_of_later(key));
    if (candidates.empty()) candidates = index_.positions(key);
    if (candidates.empty()) continue;
    entries.push_back(candidates.back());
    places.push_back(at);
  }
  const std::size_t first = found.size();
  found.resize(first + keys.size());
  for (auto place = places.begin(); record & stored : read_records(db_, entries)) {
    const record_key& key = keys[*place];
    found[first + *place++] = is_stored_under(stored, key) ? std::move(stored) : find_latest(key).second;
  }
}

movement_page indexed_journal::movements(const list_movements& query) const {
  movement_page page;
  if (query.reservation) {
    for (const position entry : entries_under(digest_of(*query.reservation))) {
      if (!page.next) read_movements(db_, entry, end_of_change(db_, entry), query, page);
    }
  } else if (query.sku) {
    // Each block has at least one of the SKU's movements, unless its digest is another's too.
    for (position done = index::block_of(query.after.entry) - 1; !page.next;) {
      const std::vector<position> blocks = index_.positions(digest_of(*query.sku), done, query.limit);
      if (blocks.empty()) break;
      for (const position block : blocks) {
        if (!page.next) read_movements(db_, block, block + index::block_size - 1, query, page);
      }
      done = blocks.back();
    }
  } else {
    read_movements(db_, 0, std::numeric_limits<position>::max(), query, page);
  }
  return page;
}

movement_page indexed_journal::newest_movements(const read_history& query) const {
  movement_page page;
  auto budget = static_cast<std::int64_t>(query.limit) + 2;
  page.next = walk_back(query.sku, query.before.entry, budget, [&](movement& row) {
    if (page.items.size() == query.limit) return false;
    page.items.push_back(std::move(row));
    return true;
  });
  if (page.items.size() == query.limit && page.next) page.next->entry = page.items.back().entry;
  return page;
}

std::optional<bookmark> indexed_journal::walk_back(const sku_name& sku, position before, std::int64_t& budget,
                                                   const std::function<bool(movement&)>& visit) const {
  const position last = before > 0 ? before - 1 : std::numeric_limits<position>::max();
  const std::vector<position> blocks = index_.positions(digest_of(sku), -1);
  const list_movements whole_block{.sku = sku, .limit = index::block_size};
  std::optional<bookmark> reached;
  for (const position block : boost::adaptors::reverse(blocks)) {
    if (block > last) continue;
    if (--budget < 0 && reached) return reached;
    movement_page found;
    read_movements(db_, block, std::min(block + index::block_size - 1, last), whole_block, found);
    for (movement& row : boost::adaptors::reverse(found.items)) {
      reached = bookmark{row.entry};
      if (!visit(row)) return reached;
    }
  }
  return std::nullopt;
}

}  // namespace holdfast::sql
