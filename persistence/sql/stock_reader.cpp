#include "holdfast/persistence/sql/stock_reader.hpp"

#include <algorithm>
#include <utility>

#include "holdfast/persistence/sql/sale_tables.hpp"
#include "holdfast/persistence/sql/stock_tables.hpp"

namespace holdfast::sql {
namespace {

/// The first `limit` names after `after` that are in `stored`, which is sorted, or in `recent`.
std::vector<sku_name> merge_names(cursor stored, const std::set<sku_name>& recent, const sku_name& after,
                                  std::size_t limit) {
  std::vector<sku_name> names;
  while (stored.next()) names.push_back(stored.read<sku_name>());
  const auto middle = std::ssize(names);
  for (auto each = recent.upper_bound(after); each != recent.end() && names.size() - middle < limit; ++each)
    names.push_back(*each);
  std::ranges::inplace_merge(names, names.begin() + middle);
  names.erase(std::ranges::unique(names).begin(), names.end());
  names.resize(std::min(names.size(), limit));
  return names;
}

}  // namespace

const journal_fold& stock_reader::follow(journal& source) {
  const position checkpoint = source.marks().checkpoint;
  if (source.end() < checkpoint) throw storage_error{"the checkpoint has moved on"};
  const bool has_reconnected =
      std::exchange(generation_, source.db().generation()) != source.db().generation();
  if (has_reconnected || tail_.after != checkpoint || tail_.last > source.end())
    tail_ = journal_fold{checkpoint};
  try {
    source.for_each_page(tail_.last, [&](const journal_page& page) {
      tail_.add(page);
      return true;
    });
  } catch (const storage_error&) {
    // It may have half of a page.
    tail_ = journal_fold{checkpoint};
    throw;
  }
  return tail_;
}

stock_reading stock_reader::read(journal& source, std::span<const sku_name> skus) {
  return read_skus(source.db(), skus, follow(source));
}

sale_book stock_reader::sales(journal& source) {
  sale_book book = read_sales(source.db());
  follow(source).apply_to(book);
  return book;
}

std::vector<sku_name> stock_reader::skus_after(journal& source, const sku_name& after, std::size_t limit) {
  const journal_fold& tail = follow(source);
  return merge_names(
      source.db().query("SELECT sku FROM skus WHERE sku > ? ORDER BY sku LIMIT ?", after, limit),
      tail.grown_skus, after, limit);
}

std::vector<sku_name> stock_reader::short_skus_after(journal& source, const sku_name& after,
                                                     std::size_t limit) {
  const journal_fold& tail = follow(source);
  return merge_names(
      source.db().query("SELECT DISTINCT sku FROM shortfalls WHERE sku > ? ORDER BY sku LIMIT ?", after,
                        limit),
      tail.short_skus, after, limit);
}

}  // namespace holdfast::sql
