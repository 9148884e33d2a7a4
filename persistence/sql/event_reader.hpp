#pragma once

#include "holdfast/domain/journal/events.hpp"
#include "holdfast/persistence/sql/connection.hpp"

namespace holdfast::sql {

/// Up to `limit` events after an entry of the journal, or fewer if they are large. It needs one snapshot.
[[nodiscard]] event_page read_events(connection& db, position after, std::size_t limit);

}  // namespace holdfast::sql
