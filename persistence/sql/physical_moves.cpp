#include "holdfast/persistence/sql/physical_moves.hpp"

#include <algorithm>
#include <set>

#include <boost/unordered/unordered_map.hpp>

namespace holdfast::sql {
namespace {

/// The rows of schema 1 do not say when goods moved. That version kept this table instead.
void add_released_moves(connection& db, std::span<const count_stock> counts, std::vector<units>& sums) {
  table wanted;
  for (std::size_t place = 0; place < counts.size(); ++place) {
    const count_stock& call = counts[place];
    if (call.as_of) wanted.add_row(place, call.sku, call.warehouse, *call.as_of);
  }
  cursor rows = db.query_for(
      "SELECT column1, CAST(sum(net) AS BIGINT) FROM (?*) AS wanted CROSS JOIN physical_moves "
      "WHERE sku = column2 AND warehouse = column3 AND at > column4 GROUP BY column1",
      wanted);
  while (rows.next()) rows.read(sums.at(rows.read<std::size_t>()));
}

}  // namespace

std::vector<units> read_moves_since(const indexed_journal& history, std::span<const count_stock> counts) {
  journal& source = history.source();
  std::vector<units> sums(counts.size());
  if (source.marks().released > 0) add_released_moves(source.db(), counts, sums);

  boost::unordered_multimap<std::pair<std::string_view, std::string_view>, std::size_t> places;
  std::set<sku_name> skus;
  instant earliest = instant::max();
  for (std::size_t place = 0; place < counts.size(); ++place) {
    const count_stock& call = counts[place];
    if (!call.as_of) continue;
    places.emplace(std::pair<std::string_view, std::string_view>{call.sku.text(), call.warehouse.text()},
                   place);
    skus.insert(call.sku);
    earliest = std::min(earliest, *call.as_of);
  }
  std::vector<position> pages;
  for (const sku_name& sku : skus)
    std::ranges::copy(history.positions(digest_of(sku), source.marks().released), std::back_inserter(pages));
  std::ranges::sort(pages, std::greater{});
  pages.erase(std::ranges::unique(pages).begin(), pages.end());

  position unread_before = source.end() + 1;
  source.for_pages_at(pages, [&](const journal_page& page, position /*last*/) {
    if (std::exchange(unread_before, page.first()) == page.first()) return true;
    for (const journal_entry& entry : page.entries()) {
      const units gain = physical_gain(entry);
      if (gain == 0) continue;
      for (auto [each, end] = places.equal_range({entry.sku, entry.warehouse}); each != end; ++each) {
        if (entry.happened_at.value_or(entry.time) > counts[each->second].as_of) sums[each->second] += gain;
      }
    }
    return page.dated_until() > earliest;
  });
  return sums;
}

}  // namespace holdfast::sql
