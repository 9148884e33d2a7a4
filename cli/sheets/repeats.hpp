#pragma once

#include "holdfast/cli/sheets/stock_sheet.hpp"

namespace holdfast::sheets {

/// Sorts the counts, and leaves at most one of each stock: the sum of its rows, or else the quantity on which
/// they agree. Returns whether any disagreed.
bool settle_repeats(stock_sheet& sheet, bool should_sum);

}  // namespace holdfast::sheets
