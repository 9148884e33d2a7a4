#pragma once

#include <string>
#include <vector>

namespace holdfast::cli {

using row = std::vector<std::string>;

/// The first `name_columns` are aligned to the left, and the figures after them to the right.
void print_table(const std::vector<row>& rows, std::size_t name_columns);

/// Leaves out each column from `first` on that has only zeros, dashes and blanks below its heading.
[[nodiscard]] std::vector<row> without_unused_columns(std::vector<row> rows, std::size_t first);

}  // namespace holdfast::cli
