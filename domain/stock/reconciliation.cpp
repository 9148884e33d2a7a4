#include "holdfast/domain/stock/reconciliation.hpp"

#include <algorithm>

#include "holdfast/base/enum_names.hpp"

namespace holdfast {
namespace {

constexpr enum_names<difference_kind, 5> kind_names{
    {"stranded_units", "phantom_units", "overdue_hold", "unbalanced_level", "stale_mirror"}};

std::string describe(const levels& level) {
  return fmt::format("on_hand {}, cart {}, ordered {}, paid {}", level.on_hand, level.cart, level.ordered,
                     level.paid);
}

}  // namespace

std::string_view to_text(difference_kind kind) {
  return kind_names.text_of(kind);
}

std::optional<difference_kind> parse_difference_kind(std::string_view text) {
  return kind_names.parse(text);
}

std::int64_t reconciliation::repaired() const {
  return std::ranges::count_if(differences, &difference::repaired);
}

std::vector<difference> compare(const sku_snapshot& snapshot) {
  const sku_stock& stock = snapshot.in_ledger;
  const pool_units expected = on_sale_of(stock);
  if (expected == snapshot.in_actors) return {};
  if (expected.size() != snapshot.in_actors.size()) {
    return {{.kind = difference_kind::phantom_units,
             .sku = stock.sku,
             .detail = "the actors and the ledger know different warehouses or quotas"}};
  }

  std::vector<difference> found;
  const pool_layout layout = layout_of(stock, {});
  for (std::size_t index = 0; index < expected.size(); ++index) {
    const units counted = snapshot.in_actors[index];
    if (counted == expected[index]) continue;
    const pool& where = layout.pools[index];
    found.push_back(
        {.kind = counted < expected[index] ? difference_kind::stranded_units : difference_kind::phantom_units,
         .sku = stock.sku,
         .warehouse = stock.warehouses[where.warehouse].warehouse,
         .detail =
             fmt::format("{} has {} unsold in the ledger and {} in the actors",
                         where.channel ? fmt::format("the quota of '{}'", *where.channel) : "the shared pool",
                         expected[index], counted)});
  }
  return found;
}

std::optional<difference> compare_writer(const sku_stock& in_ledger, const sku_stock& in_writer) {
  const auto as_stored = [](warehouse_stock local) {
    local.rules = {};
    local.offered.clear();
    return local;
  };
  const auto [stored, remembered] =
      std::ranges::mismatch(in_ledger.warehouses, in_writer.warehouses, {}, as_stored, as_stored);
  const bool is_stored = stored != in_ledger.warehouses.end();
  const bool is_remembered = remembered != in_writer.warehouses.end();
  if (!is_stored && !is_remembered) return std::nullopt;
  const warehouse_stock absent;
  const warehouse_stock& ledger = is_stored ? *stored : absent;
  const warehouse_stock& writer = is_remembered ? *remembered : absent;
  return difference{
      .kind = writer.available() < ledger.available() ? difference_kind::stranded_units
                                                      : difference_kind::phantom_units,
      .sku = in_writer.sku,
      .warehouse = std::max(ledger.warehouse, writer.warehouse),
      .detail = fmt::format("the writer's memory ({}) differs from the ledger ({}) in these or in its policy",
                            describe(writer.level), describe(ledger.level))};
}

difference unbalanced(const sku_name& sku, const warehouse_name& warehouse, const levels& stored,
                      const levels& summed) {
  return {.kind = difference_kind::unbalanced_level,
          .sku = sku,
          .warehouse = warehouse,
          .detail = fmt::format("the level is {}, but the movements sum to {}", describe(stored),
                                describe(summed))};
}

}  // namespace holdfast
