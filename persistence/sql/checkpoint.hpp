#pragma once

#include <functional>

#include "holdfast/persistence/journal/journal_fold.hpp"
#include "holdfast/persistence/sql/journal.hpp"

namespace holdfast::sql {

/// SQLite takes no commit while it stores a slice. This many SKUs keep that to a few ms.
inline constexpr std::size_t skus_per_slice_default = 4'096;

/// Is shown what a checkpoint is about to store, within the snapshot that it was read from.
using fold_reader = std::function<void(journal&, const journal_fold&)>;

/// Folds the journal after the checkpoint into the tables, up to `until` or as far as fits a few short
/// transactions. Returns where the checkpoint then is. `until` must be the end of a confirmed commit.
///
/// It adds to the levels rather than setting them, so that damage stays visible. The result depends on the
/// journal alone, so it needs no term: it only makes sure that nobody has moved the checkpoint meanwhile.
position advance_checkpoint(connection& db, position until,
                            std::size_t skus_per_slice = skus_per_slice_default,
                            const fold_reader& on_folded = {});

}  // namespace holdfast::sql
