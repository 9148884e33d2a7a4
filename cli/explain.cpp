#include <cstdlib>

#include <boost/json/serialize.hpp>

#include "holdfast/cli/story.hpp"
#include "holdfast/cli/text_table.hpp"

namespace holdfast::cli {
namespace {

namespace json = boost::json;

std::string shown(const json::value& subject, const char* field) {
  const json::value& value = subject.at(field);
  return value.is_null() ? "-" : value.is_string() ? value.get_string().c_str() : grouped(value.as_int64());
}

row& add_cells(row& cells, const json::value& subject, std::initializer_list<const char*> fields) {
  for (const char* field : fields) cells.push_back(shown(subject, field));
  return cells;
}

std::string route_of(const json::value& movement) {
  return shown(movement, "source") + " > " + shown(movement, "target");
}

void print_figures(const json::value& stock) {
  const auto figure = [&](const char* field) { return fmt::format("{} {}", field, shown(stock, field)); };
  fmt::print("{}: {} = {} + {} + {} + {} + {} - {}\n", shown(stock, "sku"), figure("on_hand"),
             figure("available"), figure("safety"), figure("cart"), figure("ordered"), figure("paid"),
             figure("shortfall"));
  for (const auto& quota : stock.at("quotas").as_object()) {
    fmt::print("Of the available units, {} are in the quota of {}.\n", grouped(quota.value().as_int64()),
               std::string_view{quota.key()});
  }
}

void print_sku(const json::value& story) {
  print_figures(story.at("stock"));
  const auto with_balance = [](row cells, const json::value& balance) {
    return add_cells(cells, balance, {"on_hand", "cart", "ordered", "paid", "free"});
  };
  std::vector<row> rows{
      {"TIME", "CAUSE", "BY", "WAREHOUSE", "MOVED", "UNITS", "ON_HAND", "CART", "ORDERED", "PAID", "FREE"}};
  const bool is_whole = story.at("is_whole").as_bool();
  if (!is_whole) rows.push_back(with_balance({"(earlier)", "", "", "", "", ""}, story.at("opening")));
  for (const json::value& each : story.at("movements").as_array()) {
    std::string by = shown(each, each.at("change").is_null() ? "reservation" : "change");
    if (!each.at("reason").is_null()) by += fmt::format(" ({:.40})", shown(each, "reason"));
    rows.push_back(with_balance({shown(each, "at"), shown(each, "cause"), by, shown(each, "warehouse"),
                                 route_of(each), shown(each, "quantity")},
                                each.at("balance")));
  }
  fmt::print("\n");
  print_table(rows, 5);
  if (!is_whole) fmt::print("For earlier movements, use --since or --limit.\n");

  rows = {{"HELD BY", "STATE", "UNTIL", "CHANNEL", "CUSTOMER", "WAREHOUSE", "UNITS"}};
  for (const json::value& each : story.at("holders").as_array()) {
    add_cells(rows.emplace_back(), each,
              {"id", "state", "expires_at", "channel", "customer", "warehouse", "held"});
  }
  if (story.at("held_by_others") != 0)
    rows.push_back({"(older ones; see --limit)", "", "", "", "", "", shown(story, "held_by_others")});
  fmt::print("\n");
  rows.size() > 1 ? print_table(rows, 6) : fmt::print("No units are held.\n");
}

void print_reservation(const json::value& story) {
  const json::value& hold = story.at("reservation");
  std::vector<row> rows{{"RESERVATION", "STATE", "CHANNEL", "CUSTOMER", "DEADLINE"}};
  add_cells(rows.emplace_back(), hold, {"id", "state", "channel", "customer", "expires_at"});
  print_table(rows, 5);

  rows = {{"SKU", "WAREHOUSE", "QUANTITY", "HELD", "SHIPPED", "RETURNED"}};
  for (const json::value& line : hold.at("lines").as_array()) {
    add_cells(rows.emplace_back(), line, {"sku", "warehouse", "quantity", "held", "shipped", "returned"});
  }
  fmt::print("\n");
  print_table(rows, 2);

  rows = {{"TIME", "CAUSE", "SKU", "WAREHOUSE", "MOVED", "UNITS", "HELD"}};
  for (const json::value& each : story.at("movements").as_array()) {
    add_cells(rows.emplace_back(), each, {"at", "cause", "sku", "warehouse"}).push_back(route_of(each));
    add_cells(rows.back(), each, {"quantity", "held"});
  }
  fmt::print("\n");
  print_table(rows, 5);
}

}  // namespace

int run_explain(const explain_options& options) {
  if (options.sku.has_value() == options.reservation.has_value())
    throw std::runtime_error{"explain takes either a SKU or --reservation"};
  const json::value story = options.sku ? story_of_sku(options) : story_of_reservation(options);
  if (options.as_json) {
    fmt::print("{}\n", json::serialize(story));
  } else {
    options.sku ? print_sku(story) : print_reservation(story);
  }
  return EXIT_SUCCESS;
}

}  // namespace holdfast::cli
