#pragma once

#include <optional>

#include "holdfast/actors/writer/stock_memory.hpp"
#include "holdfast/domain/stock/stock_reads.hpp"

namespace holdfast {

/// Answers reads of stock and of sales from the writer's memory, for one commit. Selling comes first, so it
/// works out only so many figures, and leaves any further query to the ledger.
class memory_reads {
public:
  memory_reads(stock_memory& memory, const definition_books& books, stock_view view, steady_time now)
      : memory_(memory), books_(books), view_(view), now_(now) {}

  /// Absent if a SKU has to be loaded first.
  [[nodiscard]] std::optional<reads_answered> answer_all(const read_batch& batch);

private:
  /// A query that names no SKUs or sale has no answer here.
  [[nodiscard]] std::optional<answer> answer_one(const tagged_command& query);
  [[nodiscard]] std::optional<answer> list(const list_stock& query);

  [[nodiscard]] std::optional<answer> list(const read_availability& query);

  /// Null if the SKU has to be loaded first. It costs one for each warehouse that is named, or else that it
  /// has.
  [[nodiscard]] const stock_memory::resident* use(const sku_name& sku, std::size_t warehouses_named);

  /// Gives what `show` makes of the SKU.
  template <class Show>
  [[nodiscard]] std::optional<answer> with_sku(const sku_name& sku, std::size_t warehouses_named, Show show);

  static constexpr std::int64_t figures_per_commit_max = 65'536;

  stock_memory& memory_;
  const definition_books& books_;
  stock_view view_;
  steady_time now_;
  std::int64_t budget_ = figures_per_commit_max;
  bool lacks_sku_ = false;
};

}  // namespace holdfast
