#pragma once

#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "holdfast/persistence/ledger_upkeep.hpp"

namespace holdfast {

/// A page of the availability feed, without its figures.
struct changed_names {
  std::vector<sku_name> names;
  availability_cursor next;
};

/// In order. Every SKU up to `next` that has some concern is among them, and so are some that have not.
struct suspect_skus {
  std::vector<sku_name> names;
  std::optional<sku_name> next;
};

/// The ledger at one moment, for one query.
class ledger_snapshot {
public:
  virtual ~ledger_snapshot() = default;

  [[nodiscard]] virtual stock_reading stock(std::span<const sku_name> skus) = 0;
  [[nodiscard]] virtual std::vector<sku_name> skus_after(const sku_name& after, std::size_t limit) = 0;
  [[nodiscard]] virtual std::vector<sku_name> kits_after(const sku_name& after, std::size_t limit) = 0;
  [[nodiscard]] virtual suspect_skus suspects(stock_concern concern, const sku_name& after) = 0;
  /// Apart from `kit_count`.
  [[nodiscard]] virtual const definition_books& books() = 0;

  /// For each count: the goods that came, less those that left, after its `as_of`.
  [[nodiscard]] virtual std::vector<units> moves_since(std::span<const count_stock> counts) = 0;

  // Those that take a bookmark may throw `lost_bookmark`.
  [[nodiscard]] virtual movement_page movements(const list_movements& query) = 0;
  [[nodiscard]] virtual movement_page history(const read_history& query) = 0;
  /// The stock calls that belong with a page of `history`, which this may cut short.
  [[nodiscard]] virtual std::vector<past_call> calls_beside(movement_page& page,
                                                            const read_history& query) = 0;
  [[nodiscard]] virtual reservation_page reservations(const list_reservations& query) = 0;
  [[nodiscard]] virtual reservation_page holders(const list_holders& query) = 0;
  /// Never gives an event that is not known to be confirmed.
  [[nodiscard]] virtual event_page events(const list_events& query) = 0;
  [[nodiscard]] virtual reservation_events events_of(const list_reservation_events& query) = 0;
  /// From then on, the snapshot has only what is known to be confirmed.
  [[nodiscard]] virtual changed_names availability_changes(const list_availability_changes& query,
                                                           instant now) = 0;

  [[nodiscard]] virtual shortfall_page shortfalls(const list_shortfalls& query) = 0;

  [[nodiscard]] virtual archive_state archive() = 0;
  [[nodiscard]] virtual bool is_archived(const reservation_id& id) = 0;
  /// May throw `lost_bookmark`.
  [[nodiscard]] virtual journal_slice slice(const read_slice& query) = 0;
  [[nodiscard]] virtual balance_page balances(const list_balances& query) = 0;

  [[nodiscard]] virtual subscriber_list subscribers(instant now) = 0;
  [[nodiscard]] virtual std::optional<kept_reconciliation> last_reconciliation() = 0;
};

/// Searches, pages and exports. Calls block and throw `storage_error`. Use it from one thread at a time.
class ledger_reader {
public:
  virtual ~ledger_reader() = default;

  /// `confirmed` is how far the writer has seen the journal confirmed. Without it, the snapshot has all that
  /// is stored. `query` may be called again, if the index has to be built anew.
  [[nodiscard]] virtual answer read(std::optional<position> confirmed,
                                    const std::function<answer(ledger_snapshot&)>& query) = 0;

  /// How much of the journal the ledger itself marks as confirmed.
  [[nodiscard]] virtual position confirmed_head() = 0;
};

}  // namespace holdfast
