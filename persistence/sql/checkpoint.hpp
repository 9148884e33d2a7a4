#pragma once

#include "holdfast/domain/values.hpp"
#include "holdfast/persistence/sql/connection.hpp"

namespace holdfast::sql {

/// Folds the journal after the checkpoint into the tables, up to `until` or as far as fits one short
/// transaction. Returns where the checkpoint then is. `until` must be the end of a confirmed commit.
///
/// It adds to the levels rather than setting them, so that damage stays visible. The result depends on the
/// journal alone, so it needs no term: it only makes sure that nobody has moved the checkpoint meanwhile.
position advance_checkpoint(connection& db, position until);

}  // namespace holdfast::sql
