#pragma once

#include <span>

#include "holdfast/domain/journal/working_set.hpp"

namespace holdfast {

/// Applies a batch to the working set, gives each entry its own verdict, and lists what to append to the
/// journal.
///
/// This is the last guard against overselling: it trusts no grant that the stock does not cover. It is also
/// the only source of `sold_out`. No two entries may be about the same key, so any order is a valid one.
/// Grants go first and freed units last, so that a refused buyer is judged after the others have had their
/// turn.
void post(working_set& open, std::span<batch_entry* const> entries);

}  // namespace holdfast
