// An input is a stock file. Its length chooses the flags.

#include <algorithm>
#include <array>
#include <fstream>

#include "holdfast/base/ensure.hpp"
#include "holdfast/cli/sheets/stock_sheet.hpp"
#include "holdfast/cli/temporary_folder.hpp"
#include "holdfast/domain/commands/validation.hpp"

namespace holdfast {
namespace {

void try_input(std::string_view input) {
  static const cli::temporary_folder folder;
  static const std::array<sheets::sheet_options, 6> flags{
      {{},
       {.skips_invalid = true},
       {.sums_repeats = true, .skips_invalid = true},
       {.decimal_mark = ','},
       {.encoding = "GB18030", .skips_invalid = true},
       {.sku_column = "a", .quantity_columns = {"b", "#3"}, .separator = '|'}}};
  std::ofstream{folder.path() / "stock.csv"} << input;
  try {
    const sheets::stock_sheet sheet =
        sheets::read_stock_sheet(folder.path() / "stock.csv", flags.at(input.size() % flags.size()));
    ensure(!sheet.counts.empty(), "a file with nothing to import is refused");
    for (const sheets::listed_count& listed : sheet.counts) {
      command count = count_stock{"id", listed.sku, listed.on_hand, listed.warehouse};
      ensure(!normalise(count), "the node would take every count that the importer accepts");
    }
    const auto is_same_stock = [](const auto& one, const auto& other) {
      return one.sku == other.sku && one.warehouse == other.warehouse;
    };
    ensure(std::ranges::adjacent_find(sheet.counts, is_same_stock) == sheet.counts.end(),
           "each stock is counted once");
  } catch (const std::runtime_error& refused) {
    ensure(std::string_view{refused.what()}.find('\x1b') == std::string_view::npos,
           "a file cannot steer the terminal");
  }
}

}  // namespace
}  // namespace holdfast

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const char* bytes, std::size_t size) {
  holdfast::try_input({bytes, size});
  return 0;
}
