#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace holdfast::sheets {

/// What a workbook knows of a cell besides its text.
enum class cell_kind : std::uint8_t {
  text,
  /// Its decimal mark is a point.
  number,
  /// A number that its format shows with other characters, as `A-0012` for 12.
  decorated_number,
  date,
  /// Such as `#N/A`.
  error,
  /// A formula whose result the file does not hold.
  uncalculated,
  /// Merged with the cell above, whose text it has.
  merged,
};

struct sheet_row {
  /// As a spreadsheet would number it.
  std::int64_t number = 1;
  /// Trimmed.
  std::vector<std::string> cells;
  /// Empty for a text file.
  std::vector<cell_kind> kinds;

  /// Empty past the end of a short row.
  [[nodiscard]] std::string_view at(std::size_t column) const {
    return column < cells.size() ? cells[column] : std::string_view{};
  }

  [[nodiscard]] cell_kind kind_at(std::size_t column) const {
    return column < kinds.size() ? kinds[column] : cell_kind::text;
  }
};

using row_visitor = std::function<void(const sheet_row&)>;

}  // namespace holdfast::sheets
