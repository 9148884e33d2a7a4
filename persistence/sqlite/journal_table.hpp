#pragma once

#include <optional>
#include <span>

#include "holdfast/domain/books.hpp"
#include "holdfast/persistence/index/tail.hpp"
#include "holdfast/persistence/sqlite/database.hpp"

namespace holdfast::sqlite {

/// Returns the position of the last of `rows`, which must not be empty.
position append_to_journal(database& db, std::span<const journal_row> rows, instant at);

/// Adds up to `limit` entries to the index's tail, from where it stands. Returns how many there were.
std::size_t follow_journal(database& db, index::tail& tail, std::size_t limit);

/// The record that is stored at `entry`.
[[nodiscard]] record read_record(database& db, position entry);

/// Tells this journal from one that has something else at `entry`, or ends before it.
[[nodiscard]] std::optional<std::uint64_t> seal_of(database& db, position entry);

/// Adds the movements from `first` to `last` that fit `query` to `page`, until it is full.
void read_movements(database& db, position first, position last, const list_movements& query,
                    movement_page& page);

/// The last row of the change whose record is at `entry`.
[[nodiscard]] position end_of_change(database& db, position entry);

}  // namespace holdfast::sqlite
