#include "holdfast/domain/reservations/reservation_commands.hpp"

#include <boost/unordered/unordered_flat_set.hpp>

namespace holdfast {

void validate_preference(validator& check, std::vector<warehouse_name>& warehouses) {
  check.count("warehouses", warehouses.size(), warehouses_per_sku_max);
  if (check.has_refused()) return;
  for (const warehouse_name& each : warehouses) check.name("a name in warehouses", each);
  boost::unordered_flat_set<warehouse_name> seen;
  std::erase_if(warehouses, [&](const warehouse_name& each) { return !seen.insert(each).second; });
}

void reserve::validate_wait(validator& check) const {
  check.range("wait_ms", wait.value().count(), 1, ttl_max.count());
  check.that(state != hold_state::paid, "wait_ms needs the state cart or ordered");
  check.that(lines.size() == 1, "wait_ms needs exactly one line");
  check.that(warehouses.empty() && (lines.empty() || !lines.front().warehouse),
             "wait_ms cannot go with a choice of warehouse");
  check.that(!preorder, "wait_ms cannot go with preorder");
}

}  // namespace holdfast
