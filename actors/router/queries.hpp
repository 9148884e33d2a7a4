#pragma once

#include "holdfast/persistence/ledger_reader.hpp"

namespace holdfast {

/// Answers a command that only reads, and has no key, from the ledger itself. Blocks.
[[nodiscard]] answer answer_query(ledger_reader& reader, const command& query,
                                  const warehouse_priorities& priorities, instant now);

}  // namespace holdfast
