#include "holdfast/persistence/sql/stock_cache.hpp"

#include "holdfast/persistence/sql/stock_tables.hpp"

namespace holdfast::sql {
namespace {

/// About 50 MB, with one warehouse each.
constexpr std::size_t cached_skus_max = 200'000;

}  // namespace

ledger_version stock_cache::check(connection& db) {
  ledger_version stored{.generation = db.generation()};
  cursor row = db.query("SELECT (SELECT max(position) FROM journal), last_revision FROM ledger");
  if (!row.next()) throw storage_error{"it is damaged: the table 'ledger' is empty"};
  row.read(stored.head, stored.revision);
  if (std::exchange(version_, stored) != stored) clear();
  return stored;
}

void stock_cache::lend(connection& db, std::span<const sku_name> skus, working_set& open) {
  // Each loop fetches what the next one reads.
  std::vector<std::unique_ptr<sku_stock>> found(skus.size());
  for (std::size_t at = 0; at < skus.size(); ++at) {
    if (const auto kept = stocks_.find(digest_of(skus[at])); kept != stocks_.end())
      found[at] = std::move(kept->second);
  }
  open.skus.reserve(skus.size());
  std::vector<sku_name> missing;
  for (std::size_t at = 0; at < skus.size(); ++at) {
    if (found[at] && found[at]->sku == skus[at]) {
      open.skus.add({std::move(found[at]), open.priorities, open.now});
    } else {
      missing.push_back(skus[at]);
    }
  }
  std::ranges::sort(missing);
  for (sku_stock& stock : read_skus(db, missing))
    open.skus.add({std::move(stock), open.priorities, open.now});
}

void stock_cache::take_back(working_set& open, ledger_version committed) {
  version_ = committed;
  for (open_sku& sku : open.skus.all()) {
    const digest key = digest_of(sku.stock().sku);
    if (stocks_.size() < cached_skus_max || stocks_.contains(key)) stocks_[key] = std::move(sku).close();
  }
}

}  // namespace holdfast::sql
