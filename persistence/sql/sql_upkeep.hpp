#pragma once

#include "holdfast/persistence/index/level_sums.hpp"
#include "holdfast/persistence/index/shared_index.hpp"
#include "holdfast/persistence/ledger_upkeep.hpp"
#include "holdfast/persistence/sql/checkpoint.hpp"
#include "holdfast/persistence/sql/stock_reader.hpp"

namespace holdfast::sql {

class sql_upkeep final : public ledger_upkeep {
public:
  /// `db` and `index` must outlive this.
  sql_upkeep(connection& db, index::shared_index& index, std::filesystem::path sums_file,
             std::size_t skus_per_slice = skus_per_slice_default)
      : db_(db), index_(index), sums_(std::move(sums_file)), skus_per_slice_(skus_per_slice) {}

  position checkpoint(position until) override;
  stock_reading stock_at(position until, std::span<const sku_name> skus) override;
  std::vector<units> moves_since(position until, std::span<const count_stock> counts) override;
  level_page check_levels(const stock_key& after, std::size_t limit) override;
  archive_step plan_closing(instant before, instant now,
                            std::span<const std::string> own_subscribers) override;
  answer remove(const remove_slice& request) override;
  void keep(const reconciliation& pass, deadline_cursor checked_until) override;
  std::optional<kept_reconciliation> last_reconciliation() override;

private:
  [[nodiscard]] journal journal_until(position until);

  connection& db_;
  index::shared_index& index_;
  index::level_sums sums_;
  std::size_t skus_per_slice_;
  stock_reader stocks_;
};

}  // namespace holdfast::sql
