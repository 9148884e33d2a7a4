#pragma once

#include <fstream>

#include <fmt/format.h>

#include "holdfast/cli/sheets/stock_sheet.hpp"
#include "holdfast/cli/temporary_folder.hpp"

namespace holdfast::testing {

inline sheets::stock_sheet sheet_of(const std::string& bytes, const sheets::sheet_options& options = {}) {
  const cli::temporary_folder folder;
  std::ofstream{folder.path() / "stock.csv"} << bytes;
  return sheets::read_stock_sheet(folder.path() / "stock.csv", options);
}

/// "BOLT@main=4 NUT@main=2", or the refusal.
inline std::string sheet_read(const std::string& bytes, const sheets::sheet_options& options = {}) {
  try {
    const sheets::stock_sheet sheet = sheet_of(bytes, options);
    std::vector<std::string> counts;
    counts.reserve(sheet.counts.size());
    for (const sheets::listed_count& listed : sheet.counts)
      counts.push_back(fmt::format("{}@{}={}", listed.sku, listed.warehouse, listed.on_hand));
    return fmt::format("{}", fmt::join(counts, " "));
  } catch (const std::runtime_error& refused) {
    return std::string{"refused: "} + refused.what();
  }
}

}  // namespace holdfast::testing
