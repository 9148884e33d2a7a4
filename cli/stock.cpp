#include <array>
#include <cstdlib>
#include <functional>

#include <boost/algorithm/string/case_conv.hpp>
#include <boost/json/serialize.hpp>

#include "holdfast/cli/find_kit.hpp"
#include "holdfast/cli/json_text.hpp"
#include "holdfast/cli/paging.hpp"
#include "holdfast/cli/subcommands.hpp"
#include "holdfast/cli/text_table.hpp"

namespace holdfast::cli {
namespace {

namespace json = boost::json;

constexpr std::array figure_names{"on_hand", "available", "sellable",   "cart",     "ordered",     "paid",
                                  "safety",  "shortfall", "unsellable", "incoming", "backordered", "waiting"};
/// The rest are shown only if some row has them.
constexpr std::size_t standing_columns = 10;

using stock_visitor = std::function<void(const json::value&)>;

/// A kit is followed by its components.
void for_each_sku(const stock_options& options, const stock_visitor& visit_kit, const stock_visitor& visit) {
  sheets::patient_client node{options.url};
  std::string filters;
  for (const std::string& warehouse : options.warehouses)
    filters += "&warehouse=" + percent_encoded(warehouse);
  if (options.channel) filters += "&channel=" + percent_encoded(*options.channel);
  const std::string target = fmt::format("/v1/stock?limit={}{}", page_size_max, filters);

  const auto visit_named = [&](std::string_view sku) {
    visit(node.ask("GET", target + "&sku=" + percent_encoded(sku)));
  };
  for (const std::string& sku : options.skus) {
    if (const std::optional<json::value> kit = find_kit(node, sku, filters)) {
      visit_kit(*kit);
      for (const json::value& part : kit->at("components").as_array())
        visit_named(part.at("sku").as_string());
    } else {
      visit_named(sku);
    }
  }
  if (!options.skus.empty()) return;
  read_pages(node, target, "after", [&](const json::object& page) {
    for (const json::value& stock : page.at("items").as_array()) visit(stock);
    return true;
  });
}

row row_of(const json::value& stock, std::string warehouse, const json::value& figures) {
  row cells{stock.at("sku").as_string().c_str(), std::move(warehouse)};
  for (const char* figure : figure_names) cells.push_back(field_text(figures, figure));
  return cells;
}

}  // namespace

int run_stock(const stock_options& options) {
  if (options.as_json) {
    const auto print = [](const json::value& each) { fmt::print("{}\n", json::serialize(each)); };
    for_each_sku(options, print, print);
    return EXIT_SUCCESS;
  }

  std::vector<row> rows{{"SKU", "WAREHOUSE"}};
  for (const char* figure : figure_names) rows.front().push_back(boost::to_upper_copy(std::string{figure}));
  std::string kits;
  const auto note_kit = [&](const json::value& kit) { kits += kit_text(kit) + '\n'; };
  for_each_sku(options, note_kit, [&](const json::value& stock) {
    const json::array& warehouses = stock.at("warehouses").as_array();
    for (const json::value& local : warehouses) {
      // Only the SKU's total has the wait-list.
      rows.push_back(row_of(stock, field_text(local, "warehouse"), warehouses.size() == 1 ? stock : local));
    }
    if (warehouses.size() > 1) rows.push_back(row_of(stock, "(all)", stock));
  });
  print_table(without_unused_columns(std::move(rows), standing_columns), 2);
  fmt::print("{}", kits);
  return EXIT_SUCCESS;
}

}  // namespace holdfast::cli
