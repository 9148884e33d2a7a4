#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "holdfast/domain/journal/keys.hpp"
#include "holdfast/domain/journal/working_set.hpp"
#include "holdfast/persistence/key_filter.hpp"
#include "holdfast/persistence/storage_error.hpp"

namespace holdfast {

/// How far the index has come. Every key stored at or before `watermark` is in one of `filters`.
struct index_state {
  position watermark = 0;
  std::vector<std::shared_ptr<const key_filter>> filters;
  /// Whether another call to `advance` has work to do.
  bool has_backlog = false;
};

/// All that a coordinator needs to tell a new key without a look-up.
struct key_summary {
  index_state index;
  /// The keys stored after the watermark, up to `head`.
  std::vector<digest> tail;
  position head = 0;
};

struct overdue_hold {
  reservation_id id;
  /// As it stood when the page was read. A large one is left out.
  std::optional<stored_record> stored;
};

struct overdue_page {
  std::vector<overdue_hold> holds;
  /// Where to go on from.
  deadline_cursor next;
  /// The first deadline after `next`.
  std::optional<instant> next_due;
  /// Whether it ends at the limit, rather than at a deadline that is yet to come.
  bool is_full = false;
};

/// Some SKUs as the ledger has them. A name that is in none of the lists is unknown.
struct stock_reading {
  /// In the order in which they were asked for.
  std::vector<sku_stock> found;
  /// Their rows contradict each other.
  std::vector<sku_name> damaged;
  /// In the order in which they were asked for.
  std::vector<kit> kits;
};

/// The reads that a sale may have to wait for, and the index that serves them. Every call sees all that was
/// committed before it began. Calls block and throw `storage_error`. Use it from one thread at a time.
class ledger_lookup {
public:
  virtual ~ledger_lookup() = default;

  /// Lets the index follow the journal, and does a slice of its merging.
  [[nodiscard]] virtual index_state advance() = 0;

  [[nodiscard]] virtual key_summary summarise_keys() = 0;

  /// What is stored under each key. If the records are large, it stops early, after at least one.
  [[nodiscard]] virtual std::vector<stored_record> find(std::span<const record_key> keys) = 0;

  /// Examines up to `limit` of the deadlines after `after` that have come by `now`, for holds in `partitions`
  /// that are still open.
  [[nodiscard]] virtual overdue_page overdue(const partition_set& partitions, deadline_cursor after,
                                             instant now, std::size_t limit) = 0;

  // These read the checkpoint alone. That is right for what the writer has not changed since.

  [[nodiscard]] virtual stock_reading load_skus(std::span<const sku_name> skus) = 0;
  /// Null if nobody queues. A wait-list of more than `waiters_max` may be partial.
  [[nodiscard]] virtual sku_queues_ptr load_queues(const sku_name& sku, std::size_t waiters_max) = 0;

  [[nodiscard]] virtual std::vector<queue_place> load_places(const sku_name& sku, queue_ticket after,
                                                             std::size_t limit) = 0;

  /// What each customer has taken.
  [[nodiscard]] virtual std::vector<units> load_allowances(std::span<const allowance_key> keys) = 0;
};

}  // namespace holdfast
