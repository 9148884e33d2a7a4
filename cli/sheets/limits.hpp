#pragma once

#include <cstddef>
#include <cstdint>

#include "holdfast/cli/sheets/terminal.hpp"

namespace holdfast::sheets {

/// Below the header, and not counting empty ones.
inline constexpr std::int64_t sheet_rows_max = 5'000'000;
/// A file with a column per location has several counts in a row.
inline constexpr std::int64_t sheet_counts_max = 10'000'000;
/// Of a workbook, unpacked.
inline constexpr std::int64_t sheet_bytes_max = std::int64_t{1} << 30;

inline constexpr std::size_t cells_per_row_max = 16'384;
inline constexpr std::size_t cell_bytes_max = std::size_t{16} << 20;

/// How far down the header may stand, not counting empty rows.
inline constexpr std::size_t header_rows_max = 100;

/// How many rows a report or a refusal names for each reason.
inline constexpr std::size_t examples_max = 20;

inline void require_rows_within_limit(std::int64_t rows) {
  if (rows > sheet_rows_max)
    give_up("the file has more than the limit of {}; split it", counted(sheet_rows_max, "row"));
}

}  // namespace holdfast::sheets
