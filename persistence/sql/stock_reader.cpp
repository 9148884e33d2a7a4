#include "holdfast/persistence/sql/stock_reader.hpp"

#include <algorithm>
#include <utility>

#include "holdfast/persistence/sql/definition_tables.hpp"
#include "holdfast/persistence/sql/queue_tables.hpp"
#include "holdfast/persistence/sql/stock_tables.hpp"

namespace holdfast::sql {
namespace {

constexpr std::size_t suspects_max = 4'096;
constexpr std::size_t scanned_skus_max = 65'536;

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

void stock_reader::start_tail(const checkpoint_mark& checkpoint) {
  tail_ = journal_fold{checkpoint};
  books_.reset();
}

const journal_fold& stock_reader::follow(journal& source) {
  const checkpoint_mark& checkpoint = source.marks().checkpoint;
  if (source.end() < checkpoint.target) throw storage_error{"the checkpoint has moved on"};
  const bool has_reconnected =
      std::exchange(generation_, source.db().generation()) != source.db().generation();
  if (has_reconnected || tail_.stored != checkpoint || tail_.last > source.end()) start_tail(checkpoint);
  try {
    source.for_each_page(tail_.last, [&](const journal_page& page) {
      tail_.add(page);
      return true;
    });
  } catch (const storage_error&) {
    // It may have half of a page.
    start_tail(checkpoint);
    throw;
  }
  return tail_;
}

stock_reading stock_reader::read(journal& source, std::span<const sku_name> skus) {
  stock_reading reading = read_skus(source.db(), skus, follow(source));
  const warehouse_book& warehouses = books(source).warehouses;
  for (sku_stock& stock : reading.found) warehouses.attach(stock);
  return reading;
}

const definition_books& stock_reader::books(journal& source) {
  const journal_fold& tail = follow(source);
  if (books_ && books_at_ == tail.last) return *books_;
  if (!books_) books_ = read_books(source.db());
  tail.apply_to(*books_);
  books_at_ = tail.last;
  return *books_;
}

std::vector<sku_name> stock_reader::kits_after(journal& source, const sku_name& after, std::size_t limit) {
  const journal_fold& tail = follow(source);
  std::set<sku_name> recent;
  for (const auto& [name, components] : tail.kits) recent.insert(name);
  const std::size_t with_deleted = limit + recent.size();
  std::vector<sku_name> names = merge_names(
      source.db().query("SELECT kit FROM kit_components WHERE kit > ? AND place = 0 ORDER BY kit LIMIT ?",
                        after, with_deleted),
      recent, after, with_deleted);
  std::erase_if(names,
                [&](const sku_name& name) { return tail.kits.contains(name) && tail.kits.at(name).empty(); });
  names.resize(std::min(names.size(), limit));
  return names;
}

std::set<sku_name> stock_reader::kits_with(journal& source, const std::set<sku_name>& components) {
  std::set<sku_name> kits;
  for (const auto& [name, parts] : follow(source).kits) {
    if (std::ranges::any_of(parts, [&](const component& part) { return components.contains(part.sku); }))
      kits.insert(name);
  }
  table wanted;
  for (const sku_name& sku : components) wanted.add_row(sku);
  cursor rows = source.db().query_for(
      "SELECT kit FROM (?*) AS wanted CROSS JOIN kit_components WHERE sku = column1", wanted);
  while (rows.next()) kits.insert(rows.read<sku_name>());
  return kits;
}

std::set<sku_name> stock_reader::with_quota_ending(journal& source, instant from, instant until) {
  std::set<sku_name> skus;
  const auto& recent = follow(source).quota_ends;
  for (auto each = recent.lower_bound({from + millis{1}, {}}); each != recent.end() && each->first <= until;
       ++each)
    skus.insert(each->second);
  for (cursor rows = source.db().query("SELECT sku FROM quotas WHERE until > ? AND until <= ?", from, until);
       rows.next();)
    skus.insert(rows.read<sku_name>());
  return skus;
}

std::vector<queue_place> stock_reader::newest_preorders(journal& source, const sku_name& sku,
                                                        const warehouse_name& warehouse, std::size_t limit) {
  return read_newest_preorders(source.db(), sku, warehouse, limit, follow(source));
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

suspect_skus stock_reader::suspects(journal& source, stock_concern concern, const sku_name& after) {
  suspect_skus found;
  if (concern == stock_concern::shortfall) {
    found.names = short_skus_after(source, after, suspects_max);
  } else {
    connection& db = source.db();
    found.next = db.value<sku_name>("SELECT sku FROM skus WHERE sku > ? ORDER BY sku LIMIT 1 OFFSET ?", after,
                                    scanned_skus_max);
    const sku_name last =
        found.next ? *found.next : db.value<sku_name>("SELECT max(sku) FROM skus").value_or("");
    std::set<sku_name> changed;
    for (const auto& [sku, change] : follow(source).skus) {
      if (sku <= after || (found.next && sku > last) ||
          (changed.size() == suspects_max && sku > *changed.rbegin()))
        continue;
      changed.insert(sku);
      if (changed.size() > suspects_max) changed.erase(std::prev(changed.end()));
    }
    const std::string statement = fmt::format(
        "SELECT DISTINCT sku FROM stocks WHERE sku > ? AND sku <= ? AND {} ORDER BY sku LIMIT ?",
        concern == stock_concern::low ? "on_hand - cart - ordered - paid + queued - safety_setting <= low_at"
                                      : "deliveries IS NOT NULL");
    found.names = merge_names(db.query(statement, after, last, suspects_max), changed, after, suspects_max);
  }
  if (found.names.size() == suspects_max) found.next = found.names.back();
  return found;
}

}  // namespace holdfast::sql
