#include "holdfast/domain/sales/sale_commands.hpp"

#include <algorithm>

namespace holdfast {
namespace {

void validate_window(validator& check, const sale_window& each) {
  check.that(!each.opens_at || !each.closes_at || *each.opens_at < *each.closes_at,
             "closes_at must be after opens_at");
}

}  // namespace

void put_sale::validate(validator& check) {
  check.name("the sale's name", rules.name);
  check.name("id", id);
  if (rules.skus.empty() || !rules.sku.text().empty()) check.name("sku", rules.sku);
  check.name_set("skus", rules.skus, skus_per_sale_max);
  check.name("channel", rules.channel);
  check.that(rules.skus.empty() || rules.sku.text().empty(), "give either sku or skus");
  check.range("per_customer", rules.per_customer, 1, quantity_max);
  validate_window(check, {rules.opens_at, rules.closes_at});
  check.that(rules.windows.empty() || (!rules.opens_at && !rules.closes_at),
             "give either windows, or opens_at and closes_at");
  check.count("windows", rules.windows.size(), windows_per_sale_max);
  for (std::size_t index = 0; index < rules.windows.size() && !check.has_refused(); ++index) {
    validate_window(check, rules.windows[index]);
    if (check.has_refused()) check.blame_element("windows", index);
  }
  std::ranges::sort(rules.windows, {},
                    [](const sale_window& each) { return std::tie(each.opens_at, each.closes_at); });
}

}  // namespace holdfast
