#pragma once

#include "holdfast/domain/journal/events.hpp"
#include "holdfast/persistence/sql/indexed_journal.hpp"
#include "holdfast/persistence/sql/journal.hpp"

namespace holdfast::sql {

/// The entry must have a quantity.
[[nodiscard]] movement movement_at(const journal_page& page, const journal_entry& entry);

[[nodiscard]] bool is_event(const journal_entry& entry);

/// The entry must have a record.
[[nodiscard]] event event_at(const journal_page& page, const journal_entry& entry);

/// Up to `limit` events after an entry of the journal, or fewer if they are large. It passes over
/// what is archived.
[[nodiscard]] event_page read_events(journal& source, position after, std::size_t limit);

/// The same of all that the ledger marks as confirmed, in a transaction of its own.
[[nodiscard]] event_page read_confirmed_events(connection& db, position after, std::size_t limit);

[[nodiscard]] reservation_events read_events_of(const indexed_journal& history,
                                                const list_reservation_events& query);

}  // namespace holdfast::sql
