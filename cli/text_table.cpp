#include "holdfast/cli/text_table.hpp"

#include <algorithm>

#include <fmt/format.h>

namespace holdfast::cli {

void print_table(const std::vector<row>& rows, std::size_t name_columns) {
  std::vector<std::size_t> widths(rows.front().size());
  for (const row& cells : rows) {
    for (std::size_t at = 0; at < cells.size(); ++at) {
      // fmt pads by the width on a terminal, so what it adds to a wide field tells how wide the text is.
      const std::size_t field = 2 * cells[at].size() + 1;
      widths[at] =
          std::max(widths[at], field + cells[at].size() - fmt::formatted_size("{:{}}", cells[at], field));
    }
  }
  for (const row& cells : rows) {
    for (std::size_t at = 0; at < cells.size(); ++at) {
      const bool is_last = at + 1 == cells.size();
      const bool is_name = at < name_columns;
      fmt::print(fmt::runtime(is_name ? "{:<{}}" : "{:>{}}"), cells[at], is_name && is_last ? 0 : widths[at]);
      fmt::print("{}", is_last ? "\n" : "  ");
    }
  }
}

std::vector<row> without_unused_columns(std::vector<row> rows, std::size_t first) {
  for (std::size_t at = rows.front().size(); at-- > first;) {
    const auto is_blank = [&](const row& cells) {
      return cells[at].empty() || cells[at] == "0" || cells[at] == "-";
    };
    if (!std::all_of(rows.begin() + 1, rows.end(), is_blank)) continue;
    for (row& cells : rows) cells.erase(cells.begin() + static_cast<std::ptrdiff_t>(at));
  }
  return rows;
}

}  // namespace holdfast::cli
