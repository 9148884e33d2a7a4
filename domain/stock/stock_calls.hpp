#pragma once

#include "holdfast/domain/journal/working_set.hpp"

namespace holdfast {

// Each leaves the SKU's stock, or a refusal, as the entry's reply. A refusal creates and changes nothing.

void post_stock_call(working_set& open, batch_entry& each, const adjust& call);
void post_stock_call(working_set& open, batch_entry& each, const change::count& count);
void post_stock_call(working_set& open, batch_entry& each, const transfer_stock& call);
void post_stock_call(working_set& open, batch_entry& each, const move_quota& call);
void post_stock_call(working_set& open, batch_entry& each, const set_policy& call);
void post_stock_call(working_set& open, batch_entry& each, const set_delivery& call);
void post_stock_call(working_set& open, batch_entry& each, const change::report& repeat);

/// Whether a call may change, or create, the SKU's stock in that warehouse.
[[nodiscard]] std::optional<problem> check_target(const sku_stock& stock, const warehouse_name& warehouse,
                                                  const warehouse_book& warehouses);

/// Applies a count to a copy of its stock, which is all that a dry run needs.
[[nodiscard]] std::variant<problem, count_effect> apply_count(warehouse_stock& stock,
                                                              const change::count& count, instant now);

}  // namespace holdfast
