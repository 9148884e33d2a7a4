#include <array>
#include <cstdlib>
#include <functional>

#include <boost/algorithm/string/case_conv.hpp>
#include <boost/json/serialize.hpp>

#include "holdfast/cli/paging.hpp"
#include "holdfast/cli/subcommands.hpp"
#include "holdfast/cli/text_table.hpp"

namespace holdfast::cli {
namespace {

namespace json = boost::json;

constexpr std::array figure_names{"on_hand", "available", "sellable", "cart",
                                  "ordered", "paid",      "safety",   "shortfall"};

void for_each_sku(const stock_options& options, const std::function<void(const json::value&)>& visit) {
  sheets::patient_client node{options.url};
  std::string target = fmt::format("/v1/stock?limit={}", page_size_max);
  if (options.warehouse) target += "&warehouse=" + percent_encoded(*options.warehouse);
  if (options.channel) target += "&channel=" + percent_encoded(*options.channel);

  for (const std::string& sku : options.skus) visit(node.ask("GET", target + "&sku=" + percent_encoded(sku)));
  if (!options.skus.empty()) return;
  read_pages(node, target, "after", [&](const json::object& page) {
    for (const json::value& stock : page.at("items").as_array()) visit(stock);
    return true;
  });
}

row row_of(const json::value& stock, std::string warehouse, const json::value& figures) {
  row cells{stock.at("sku").as_string().c_str(), std::move(warehouse)};
  for (const char* figure : figure_names) cells.push_back(grouped(figures.at(figure).as_int64()));
  return cells;
}

}  // namespace

int run_stock(const stock_options& options) {
  if (options.as_json) {
    for_each_sku(options, [](const json::value& stock) { fmt::print("{}\n", json::serialize(stock)); });
    return EXIT_SUCCESS;
  }

  std::vector<row> rows{{"SKU", "WAREHOUSE"}};
  for (const char* figure : figure_names) rows.front().push_back(boost::to_upper_copy(std::string{figure}));
  for_each_sku(options, [&](const json::value& stock) {
    const json::array& warehouses = stock.at("warehouses").as_array();
    for (const json::value& local : warehouses) {
      rows.push_back(row_of(stock, local.at("warehouse").as_string().c_str(), local));
    }
    if (warehouses.size() > 1) rows.push_back(row_of(stock, "(all)", stock));
  });
  print_table(rows, 2);
  return EXIT_SUCCESS;
}

}  // namespace holdfast::cli
