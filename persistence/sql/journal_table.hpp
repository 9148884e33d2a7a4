#pragma once

#include <functional>
#include <optional>
#include <span>

#include "holdfast/domain/journal/working_set.hpp"
#include "holdfast/persistence/index/tail.hpp"
#include "holdfast/persistence/sql/connection.hpp"

namespace holdfast::sql {

/// 0 for an empty journal.
[[nodiscard]] position head_of_journal(connection& db);

/// Returns the new head.
[[nodiscard]] position append_to_journal(connection& db, position head, const working_set& open);

/// Adds up to `limit` entries to the index's tail, from where it stands. Returns how many there were.
std::size_t follow_journal(connection& db, index::tail& tail, std::size_t limit);

/// The records that are stored at `entries`, in the same order.
[[nodiscard]] std::vector<record> read_records(connection& db, std::span<const position> entries);

/// The same for the ids of reservations alone.
[[nodiscard]] std::vector<reservation_id> read_ids(connection& db, std::span<const position> entries);

/// Visits the id of the reservation at each of `entries`, in no order, with its encoded record unless that is
/// large.
void visit_small_records(connection& db, std::span<const position> entries,
                         const std::function<void(position, std::string_view, std::string_view)>& visit);

/// What tells one entry from any other that could take its place.
struct sealed_columns {
  instant at;
  units quantity = 0;
  std::string_view reservation;
  std::string_view change;
  std::string_view sku;
  std::string_view record;

  [[nodiscard]] std::uint64_t seal() const;
};

/// Tells this journal from one that has something else at `entry`, or ends before it.
[[nodiscard]] std::optional<std::uint64_t> seal_of(connection& db, position entry);

[[nodiscard]] bool is_of_this_journal(connection& db, const bookmark& mark);

[[nodiscard]] cause read_cause(cursor& row);

/// Adds the movements from `first` to `last` that fit `query` to `page`, until it is full.
void read_movements(connection& db, position first, position last, const list_movements& query,
                    movement_page& page);

/// The SKUs that the entries after `after`, up to `last`, have changed.
[[nodiscard]] std::vector<sku_name> read_changed_skus(connection& db, position after, position last);

/// The last row of the change whose record is at `entry`.
[[nodiscard]] position end_of_change(connection& db, position entry);

}  // namespace holdfast::sql
