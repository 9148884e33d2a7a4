#pragma once

#include "holdfast/persistence/index/shared_index.hpp"

namespace holdfast::sql {

/// Takes one step towards removing the closed journal up to `request.until`, in one short transaction of its
/// own. Gives the state of the archive, or a refusal.
///
/// After each closing, the steps go through the journal from its beginning: first the thin pages, whose
/// reservations may have ended since, and then slice after slice. So a key's first record is the first to go,
/// and its print takes that record's place in the same transaction.
[[nodiscard]] answer thin_journal(connection& db, index::shared_index& index, const remove_slice& request);

}  // namespace holdfast::sql
