#pragma once

#include <filesystem>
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

/// "'MUG' in 'east'", printable.
[[nodiscard]] std::string stock_label(const listed_count& listed);

/// A file that is fit to import.
struct stock_sheet {
  sheet_layout layout;
  /// Below the header, and not counting empty ones.
  std::int64_t rows = 0;
  /// At least one, each stock once, by SKU and then warehouse.
  std::vector<listed_count> counts;
  findings remarks;
  /// Owns the text in `counts`.
  std::unique_ptr<std::pmr::monotonic_buffer_resource> names =
      std::make_unique<std::pmr::monotonic_buffer_resource>();
};

/// Reads and checks all of a file. Throws `std::runtime_error`, with words for the user, to refuse it.
[[nodiscard]] stock_sheet read_stock_sheet(const std::filesystem::path& file, const sheet_options& options);

}  // namespace holdfast::sheets
