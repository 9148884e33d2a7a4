#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "holdfast/cli/sheets/number_format.hpp"
#include "holdfast/cli/sheets/sheet_row.hpp"
#include "holdfast/cli/sheets/xml_archive.hpp"

namespace holdfast::sheets {

/// Joins the runs of a cell's text, without the phonetic guides that Japanese text has among them.
class rich_text {
public:
  void on_start(std::string_view name) { is_phonetic_ = is_phonetic_ || name == "rPh"; }
  void on_end(std::string_view name, std::string_view text);
  void add(std::string_view text);
  [[nodiscard]] std::string take();

private:
  std::string text_;
  bool is_phonetic_ = false;
};

/// What the cells of all sheets refer to.
struct workbook_tables {
  /// The shared strings, back to back, and where each starts and the last ends.
  std::string strings;
  std::vector<std::uint32_t> string_bounds{0};
  /// By a cell's style.
  std::vector<number_format> formats;
  /// A program that does not calculate wrote the file, with 0 for each formula's result.
  bool awaits_calculation = false;
};

/// One sheet of a workbook. Empty rows are left out.
struct worksheet {
  const xml_archive& archive;
  const workbook_tables& tables;
  std::string part;

  /// Merged cells stay empty here.
  [[nodiscard]] std::vector<sheet_row> first_rows(std::size_t count) const;
  void for_each_row(const row_visitor& visit) const;
};

}  // namespace holdfast::sheets
