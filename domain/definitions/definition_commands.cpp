#include "holdfast/domain/definitions/definition_commands.hpp"

#include <set>

namespace holdfast {

void put_warehouse::validate(validator& check) {
  check.name("the warehouse's name", rules.name);
  check.name("id", id);
  check.range("priority", rules.priority, -quantity_max, quantity_max);
  if (!rules.channels) return;
  check.that(!rules.channels->empty(),
             "channels must name at least one; to sell on none, set sells to false");
  check.name_set("channels", *rules.channels, channels_per_warehouse_max);
}

void put_kit::validate(validator& check) {
  check.name("the kit's name", rules.name);
  check.name("id", id);
  check.that(!rules.components.empty(), "components must have at least one");
  check.count("components", rules.components.size(), components_per_kit_max);
  std::set<sku_name> seen;
  for (std::size_t index = 0; index < rules.components.size() && !check.has_refused(); ++index) {
    const component& part = rules.components[index];
    check.name("sku", part.sku);
    check.range("quantity", part.quantity, 1, quantity_max);
    check.that(seen.insert(part.sku).second, "sku is given twice");
    if (check.has_refused()) check.blame_element("components", index);
  }
}

}  // namespace holdfast
