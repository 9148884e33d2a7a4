#pragma once

#include <span>
#include <vector>

#include "holdfast/persistence/journal/journal_fold.hpp"
#include "holdfast/persistence/ledger_lookup.hpp"
#include "holdfast/persistence/ledger_reader.hpp"
#include "holdfast/persistence/sql/journal.hpp"

namespace holdfast::sql {

/// Reads stock as of the end of a journal: the checkpoint, plus the pages since. It remembers what those came
/// to, so that each is read once. Use it with one connection, within a snapshot.
class stock_reader {
public:
  /// What the tables lack. It is good until the next call.
  const journal_fold& follow(journal& source);

  [[nodiscard]] stock_reading read(journal& source, std::span<const sku_name> skus);
  /// Apart from `kit_count`. They are good until the next call.
  [[nodiscard]] const definition_books& books(journal& source);

  [[nodiscard]] std::vector<sku_name> skus_after(journal& source, const sku_name& after, std::size_t limit);

  [[nodiscard]] std::vector<sku_name> kits_after(journal& source, const sku_name& after, std::size_t limit);

  // These two may have some that no longer fit.
  [[nodiscard]] std::set<sku_name> kits_with(journal& source, const std::set<sku_name>& components);
  /// The SKUs with a quota that ends after `from`, and by `until`.
  [[nodiscard]] std::set<sku_name> with_quota_ending(journal& source, instant from, instant until);

  [[nodiscard]] std::vector<queue_place> newest_preorders(journal& source, const sku_name& sku,
                                                          const warehouse_name& warehouse, std::size_t limit);

  /// The SKUs that have a shortfall, and some that have just ceased to.
  [[nodiscard]] std::vector<sku_name> short_skus_after(journal& source, const sku_name& after,
                                                       std::size_t limit);

  /// No index lists these, since every checkpoint would pay for it, so this looks through a stretch of SKUs.
  [[nodiscard]] suspect_skus suspects(journal& source, stock_concern concern, const sku_name& after);

private:
  void start_tail(const checkpoint_mark& checkpoint);

  journal_fold tail_;
  /// As of `books_at_`.
  std::optional<definition_books> books_;
  position books_at_ = 0;
  std::int64_t generation_ = 0;
};

}  // namespace holdfast::sql
