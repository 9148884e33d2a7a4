#pragma once

#include "holdfast/domain/books.hpp"

namespace holdfast {

// Each leaves the SKU's stock, or a refusal, as the slip's reply. A refusal creates and changes nothing.

void post_stock_call(books& open, slip& each, const adjust& call);
void post_stock_call(books& open, slip& each, const posting::count& count);
void post_stock_call(books& open, slip& each, const transfer_stock& call);
void post_stock_call(books& open, slip& each, const move_quota& call);
void post_stock_call(books& open, slip& each, const set_policy& call);
void post_stock_call(books& open, slip& each, const posting::report& repeat);

/// Applies a count to a copy of its stock, which is all that a dry run needs.
[[nodiscard]] std::variant<problem, count_effect> apply_count(warehouse_stock& stock,
                                                              const posting::count& count, instant now);

}  // namespace holdfast
