#pragma once

#include <string>
#include <string_view>

namespace holdfast::sheets {

/// Without the spaces around it, of any kind.
[[nodiscard]] std::string_view trimmed(std::string_view cell);

/// Whether a cell in the column of SKUs labels a sum instead.
[[nodiscard]] bool labels_a_total(std::string_view cell);

/// Whether a cell is what a spreadsheet leaves of a long barcode, such as `7.89123E+12`.
[[nodiscard]] bool is_rounded_number(std::string_view cell);

/// `text` as a cell that a spreadsheet does not run and that an import takes at its word. Where needed it
/// gets an apostrophe in front, and one behind to keep a last space.
[[nodiscard]] std::string guarded(std::string_view text);

/// Undoes `guarded`, and the guards of other programs: `'00731` and `="00731"`. `cell` is trimmed.
[[nodiscard]] std::string_view unguarded(std::string_view cell);

}  // namespace holdfast::sheets
