#pragma once

#include "holdfast/domain/commands/answers.hpp"
#include "holdfast/persistence/membership.hpp"
#include "holdfast/persistence/sql/journal.hpp"

namespace holdfast::sql {

// One node serves a subscriber for as long as it owns any partition. Any node that has the subscriber in its
// settings, and owns partitions, may then take it over. The writes need a write transaction.

enum class custody : std::uint8_t { ours, vacant, out_of_reach };

/// A new subscriber begins `history` entries before the journal's end. A known one stays where it is.
void enrol_subscriber(connection& db, std::string_view name, std::string_view kind, position history);

[[nodiscard]] custody custody_of(connection& db, std::string_view name, node_number here);

/// Takes the subscriber if it is vacant.
void claim_subscriber(connection& db, std::string_view name, node_number here);

[[nodiscard]] position place_of_subscriber(connection& db, std::string_view name);

/// Does nothing if another node has taken the subscriber.
void store_place(connection& db, std::string_view name, node_number here, position reached,
                 const std::optional<std::string>& failure);

/// How long ago the first entry after `reached` was written.
[[nodiscard]] millis lag_at(journal& source, position reached, instant now);

/// Those that a node of the last hour has served.
[[nodiscard]] subscriber_list read_subscribers(journal& source, instant now);

}  // namespace holdfast::sql
