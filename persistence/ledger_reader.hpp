#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "holdfast/domain/journal/keys.hpp"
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
  std::optional<reservation> stored;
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

struct stock_key {
  sku_name sku;
  warehouse_name warehouse;

  friend auto operator<=>(const stock_key&, const stock_key&) = default;
};

struct level_page {
  std::int64_t checked = 0;
  std::vector<difference> differences;
  /// Where to go on from, unless that was all.
  std::optional<stock_key> next;
};

struct kept_reconciliation {
  reconciliation pass;
  deadline_cursor checked_until;
};

/// The reading side of the ledger, with the index that follows it. Every call sees all that was committed
/// before it began. Calls block and throw `storage_error`. Use it from one thread at a time.
class ledger_reader {
public:
  virtual ~ledger_reader() = default;

  /// Does a slice of the indexer's work, short enough for look-ups to wait behind it.
  [[nodiscard]] virtual index_state advance() = 0;
  [[nodiscard]] virtual key_summary summarise_keys() = 0;

  /// What is stored under each key. If the records are large, it stops early, after at least one.
  [[nodiscard]] virtual std::vector<record> find(std::span<const record_key> keys) = 0;

  /// Examines up to `limit` of the deadlines after `after` that have come by `now`, for holds in `partitions`
  /// that are still open.
  [[nodiscard]] virtual overdue_page overdue(const partition_set& partitions, deadline_cursor after,
                                             instant now, std::size_t limit) = 0;

  /// Those of `skus` that exist, as of one moment.
  [[nodiscard]] virtual std::vector<sku_stock> stock(std::span<const sku_name> skus) = 0;
  [[nodiscard]] virtual std::vector<sku_name> skus_after(const sku_name& after, std::size_t limit) = 0;

  // Those that take a bookmark may throw `lost_bookmark`.
  [[nodiscard]] virtual movement_page movements(const list_movements& query) = 0;
  [[nodiscard]] virtual reservation_page reservations(const list_reservations& query) = 0;
  [[nodiscard]] virtual reservation_page holders(const list_holders& query) = 0;
  [[nodiscard]] virtual std::pair<std::vector<sku_stock>, movement_page> history(
      const read_history& query) = 0;
  [[nodiscard]] virtual event_page events(const list_events& query) = 0;

  [[nodiscard]] virtual shortfall_page shortfalls(const list_shortfalls& query) = 0;
  [[nodiscard]] virtual subscriber_list subscribers(instant now) = 0;

  /// The journal's last position.
  [[nodiscard]] virtual position head() = 0;

  /// Fills in each count's `moved_since`.
  virtual void find_moves_since(std::span<change::count* const> counts) = 0;
  [[nodiscard]] virtual std::optional<sale> find_sale(const sale_name& name) = 0;

  /// Compares up to `limit` stock levels with the sums of their movements.
  [[nodiscard]] virtual level_page check_levels(const stock_key& after, std::size_t limit) = 0;
  [[nodiscard]] virtual std::optional<kept_reconciliation> last_reconciliation() = 0;
};

}  // namespace holdfast
