#include "holdfast/persistence/index/level_map.hpp"

namespace holdfast::index {

level_map read_levels(sql::cursor rows) {
  level_map found;
  while (rows.next()) {
    stock_key key;
    levels level;
    rows.read(key.sku, key.warehouse, level.on_hand, level.cart, level.ordered, level.paid);
    found.emplace_hint(found.end(), std::move(key), level);
  }
  return found;
}

std::vector<difference> compare_levels(const level_map& stored, level_map summed) {
  for (const auto& [key, level] : stored) summed.try_emplace(key);
  std::vector<difference> found;
  for (const auto& [key, sum] : summed) {
    const auto row = stored.find(key);
    const levels level = row == stored.end() ? levels{} : row->second;
    if (level != sum) found.push_back(unbalanced(key.sku, key.warehouse, level, sum));
  }
  return found;
}

}  // namespace holdfast::index
