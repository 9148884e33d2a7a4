#pragma once

#include "simulator/model/ruling.hpp"

namespace holdfast::testing::model {

// What happens to the queues of pre-orders that no request asks for.

/// Dissolves a quota, whose units must be known exactly, and serves the queue with them. Returns how many it
/// got.
units end_quota(shelf& local, const channel_name& channel);

/// The shop once the quotas whose time is up have served the queues. Nothing if that changes no queue.
[[nodiscard]] std::optional<shop> after_quotas_end(const shop& state, instant now);

/// The shared units that no waiter can use, as far as the stock's queue wants them. The quotas must be known
/// exactly.
[[nodiscard]] units leftovers_for_queue(const shop& state, const sku_name& sku,
                                        const warehouse_name& warehouse, instant now);

/// Brings a record up to date with the queues. Throws `broken_promise` unless that, or the news that all has
/// arrived, was owed.
void catch_up(draft& change, booking hold, bool has_all_arrived);

/// Whether a cart may not be ordered, since the other carts cannot bear a stock's shortfall.
[[nodiscard]] bool lacks_goods(const shop& state, const booking& cart);

}  // namespace holdfast::testing::model
