#pragma once

#include <filesystem>

#include "holdfast/persistence/ledger.hpp"
#include "holdfast/persistence/sqlite/database.hpp"

namespace holdfast::sqlite {

/// The ledger in one SQLite file, in WAL mode, with every commit synced.
class sqlite_ledger : public ledger {
public:
  /// Opens a ledger that `data_folder` has checked, and migrates it. `clock` must outlive this.
  sqlite_ledger(const std::filesystem::path& file, const wall_clock& clock, warehouse_priorities priorities);

  tenure claim(const std::string& node, std::span<const std::uint32_t> partitions) override;
  commit_result commit(ledger_batch& batch) override;
  std::vector<sku_stock> renew(std::span<const sku_name> skus) override;
  void keep(const reconciliation& pass, deadline_cursor checked_until) override;

private:
  [[nodiscard]] commit_result apply(ledger_batch& batch);

  database db_;
  const wall_clock& clock_;
  warehouse_priorities priorities_;
};

}  // namespace holdfast::sqlite
