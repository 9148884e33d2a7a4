#pragma once

#include "holdfast/persistence/ledger_upkeep.hpp"
#include "holdfast/persistence/sql/journal.hpp"

// What may leave the ledger, and how far it has. Each of these needs a transaction.

namespace holdfast::sql {

/// How far the thin pages have lost all that the present closing allows.
[[nodiscard]] position read_swept(const journal& source);

[[nodiscard]] archive_state read_archive_state(const journal& source);

/// `source` must have only what is confirmed.
[[nodiscard]] archive_step find_closing(journal& source, instant before, instant now);

/// Visits the pages of one slice: whole commits after `after`, as many as one short transaction can remove,
/// and none after `until`.
void for_pages_of_slice(journal& source, position after, position until,
                        const std::function<void(const journal_page&)>& visit);

void append_to_slice(journal_slice& slice, const journal_page& page);

[[nodiscard]] journal_slice cut_slice(journal& source, position after, position until);

}  // namespace holdfast::sql
