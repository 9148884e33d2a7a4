#pragma once

#include "holdfast/domain/stock/stock_reads.hpp"
#include "holdfast/persistence/ledger_reader.hpp"

namespace holdfast {

/// Answers a command that only reads, and has no key, from the ledger itself. Blocks.
[[nodiscard]] answer answer_query(ledger_reader& reader, const command& query,
                                  std::optional<position> confirmed, const stock_view& view);

}  // namespace holdfast
