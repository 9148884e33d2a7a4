#include "holdfast/domain/sales/sale_changes.hpp"

namespace holdfast {

void post_sale_change(working_set& open, batch_entry& each, const put_sale& call) {
  sale rules = call.rules;
  rules.serial = open.sales.serial_for(rules);
  const sale* earlier = open.sales.find(rules.name);
  const bool is_added = earlier == nullptr || earlier->serial != rules.serial;
  if (!open.skus.contains(rules.sku)) {
    each.reply = unknown_sku(rules.sku);
  } else if (is_added && open.sales.of(rules.sku).size() >= sales_per_sku_max) {
    each.reply = refusal(problem_code::too_large, "'{}' has {} sales, which is the limit", rules.sku,
                         sales_per_sku_max);
  } else {
    if (is_added || *earlier != rules) open.effects.sales_set.push_back(rules);
    open.sales.set(rules);
    each.reply = std::move(rules);
  }
}

// The allowances stay: holds taken under the sale still name it, and its serial is never used again.
void post_sale_change(working_set& open, batch_entry& each, const delete_sale& call) {
  const sale* removed = open.sales.find(call.name);
  if (removed == nullptr) {
    each.reply = unknown_sale(call.name);
    return;
  }
  each.reply = *removed;
  open.sales.remove(call.name);
  open.effects.sales_removed.push_back(call.name);
}

}  // namespace holdfast
