#pragma once

#include <vector>

#include "holdfast/persistence/journal/journal_fold.hpp"
#include "holdfast/persistence/sql/connection.hpp"

// The checkpointed wait-lists and queues of pre-orders.

namespace holdfast::sql {

[[nodiscard]] std::vector<sku_name> read_queued_skus(connection& db);

[[nodiscard]] std::vector<queue_place> read_places(connection& db, const sku_name& sku, queue_ticket after,
                                                   std::size_t limit);

/// Null if nobody queues. A wait-list of more than `waiters_max` may be partial.
[[nodiscard]] sku_queues_ptr read_queues(connection& db, const sku_name& sku, std::size_t waiters_max);

/// Up to `limit` places in a stock's queue, newest first.
[[nodiscard]] std::vector<queue_place> read_newest_preorders(connection& db, const sku_name& sku,
                                                             const warehouse_name& warehouse,
                                                             std::size_t limit, const journal_fold& tail);

void write_places(connection& db, const journal_fold& fold);

}  // namespace holdfast::sql
