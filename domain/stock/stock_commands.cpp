#include "holdfast/domain/stock/stock_commands.hpp"

#include <algorithm>

namespace holdfast {

void validate_quotas(validator& check, std::vector<quota>& quotas) {
  check.count("quotas", quotas.size(), quotas_per_stock_max);
  for (const quota& each : quotas) {
    check.name("a quota's channel", each.channel);
    check.range("a quota's units", each.unsold, 0, quantity_max);
    check.range("a quota's keep", each.keep, 0, quantity_max);
  }
  std::ranges::sort(quotas, {}, &quota::channel);
  const auto twice = std::ranges::adjacent_find(quotas, {}, &quota::channel);
  if (twice != quotas.end()) check.refuse(fmt::format("the channel '{}' has two quotas", twice->channel));
}

}  // namespace holdfast
