#pragma once

#include <filesystem>
#include <limits>
#include <memory>
#include <memory_resource>
#include <string>
#include <string_view>
#include <vector>

#include "holdfast/cli/sheets/findings.hpp"
#include "holdfast/cli/sheets/layout.hpp"
#include "holdfast/domain/values.hpp"

namespace holdfast::sheets {

struct listed_count {
  std::string_view sku;
  std::string_view warehouse;
  units on_hand = 0;
  std::int64_t row = 0;
};

/// Stands for an invalid row's quantity, until its stock's rows are summed.
inline constexpr units unreadable_units = std::numeric_limits<units>::min();

/// "'MUG' in 'east'", printable.
[[nodiscard]] std::string stock_label(const listed_count& listed);

/// A file that is fit to import.
struct stock_sheet {
  sheet_layout layout;
  /// Below the header, and not counting empty ones.
  std::int64_t rows = 0;
  /// Those that were not skipped for having no SKU or no quantity.
  std::int64_t rows_with_quantity = 0;
  std::vector<std::int64_t> invalid_rows;
  /// At least one, each stock once, by SKU and then warehouse.
  std::vector<listed_count> counts;
  findings remarks;
  /// Owns the text in `counts`.
  std::unique_ptr<std::pmr::monotonic_buffer_resource> names =
      std::make_unique<std::pmr::monotonic_buffer_resource>();

  /// `describe` gives the words that follow the stock's name.
  template <class Describe>
  void note_invalid(const listed_count& listed, Describe describe) {
    if (invalid_rows.empty() || invalid_rows.back() != listed.row) invalid_rows.push_back(listed.row);
    remarks.add(remark::invalid, listed.row, [&] { return stock_label(listed) + describe(); });
  }
};

/// Reads and checks all of a file. Throws `std::runtime_error`, with words for the user, to refuse it.
[[nodiscard]] stock_sheet read_stock_sheet(const std::filesystem::path& file, const sheet_options& options);

}  // namespace holdfast::sheets
