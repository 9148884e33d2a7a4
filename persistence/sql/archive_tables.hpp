#pragma once

#include "holdfast/persistence/ledger_upkeep.hpp"
#include "holdfast/persistence/sql/journal.hpp"

// What may leave the ledger, and how far it has. Each of these needs a transaction.

namespace holdfast::sql {

/// How far the thin pages have lost all that the present closing allows.
[[nodiscard]] position read_swept(const journal& source);

[[nodiscard]] archive_state read_archive_state(const journal& source);

/// `source` must have only what is confirmed. It waits for the subscribers that some node serves, and for
/// this node's own, which may be between two nodes just now.
[[nodiscard]] archive_step find_closing(journal& source, instant before, instant now,
                                        std::span<const std::string> own_subscribers);

/// Visits the pages of one slice: whole commits after `after`, as many as one short transaction can remove,
/// and none after `until`.
void for_pages_of_slice(journal& source, position after, position until,
                        const std::function<void(const journal_page&)>& visit);

void append_to_slice(journal_slice& slice, const journal_page& page);

[[nodiscard]] journal_slice cut_slice(journal& source, position after, position until);

}  // namespace holdfast::sql
