#include <algorithm>
#include <cstdlib>

#include <boost/json/serialize.hpp>

#include "holdfast/cli/json_text.hpp"
#include "holdfast/cli/story.hpp"
#include "holdfast/cli/text_table.hpp"

namespace holdfast::cli {
namespace {

namespace json = boost::json;

row& add_cells(row& cells, const json::value& subject, std::initializer_list<const char*> fields) {
  for (const char* field : fields) cells.push_back(field_text(subject, field));
  return cells;
}

/// After an empty line. The last `optional_columns` are shown only if some row has them.
void print_section(const std::vector<row>& rows, std::size_t name_columns, std::size_t optional_columns = 0) {
  fmt::print("\n");
  print_table(without_unused_columns(rows, rows.front().size() - optional_columns), name_columns);
}

std::string route_of(const json::value& movement) {
  return field_text(movement, "source") + " > " + field_text(movement, "target");
}

/// The time is left out where it is that of the commit.
void add_channel_and_time(row& cells, const json::value& movement) {
  const std::string happened_at = field_text(movement, "happened_at");
  add_cells(cells, movement, {"channel"})
      .push_back(happened_at == field_text(movement, "at") ? "-" : happened_at);
}

void print_figures(const json::value& stock) {
  const auto figure = [&](const char* field) {
    return fmt::format("{} {}", field, field_text(stock, field));
  };
  const auto if_any = [&](const char* sign, const char* field) {
    const std::string units = field_text(stock, field);
    return units == "0" || units == "-" ? "" : sign + figure(field);
  };
  fmt::print("{}: {} = {} + {}{} + {} + {} + {} - {}{}\n", field_text(stock, "sku"), figure("on_hand"),
             figure("available"), figure("safety"), if_any(" + ", "unsellable"), figure("cart"),
             figure("ordered"), figure("paid"), figure("shortfall"), if_any(" - ", "backordered"));
  for (const auto& quota : stock.at("quotas").as_object()) {
    fmt::print("Of the available units, {} are in the quota of {}.\n", grouped(quota.value().as_int64()),
               std::string_view{quota.key()});
  }
}

void print_balances(const json::value& story) {
  const auto with_balance = [](row cells, const json::value& balance) {
    return add_cells(cells, balance, {"on_hand", "cart", "ordered", "paid", "free"});
  };
  std::vector<row> rows{{"TIME", "CAUSE", "BY", "WAREHOUSE", "MOVED", "UNITS", "ON_HAND", "CART", "ORDERED",
                         "PAID", "FREE", "CHANNEL", "HAPPENED"}};
  const bool is_whole = story.at("is_whole").as_bool();
  // A history that was read to its end starts from nothing, unless its beginning has been archived.
  const bool starts_from_nothing = std::ranges::all_of(story.at("opening").as_object(),
                                                       [](const auto& each) { return each.value() == 0; });
  if (!is_whole || !starts_from_nothing) {
    rows.push_back(
        with_balance({is_whole ? "(archived)" : "(earlier)", "", "", "", "", ""}, story.at("opening")));
    rows.back().resize(rows.front().size());
  }
  for (const json::value& each : story.at("movements").as_array()) {
    std::string by = field_text(each, each.at("change").is_null() ? "reservation" : "change");
    if (!each.at("reason").is_null()) by += fmt::format(" ({:.40})", field_text(each, "reason"));
    rows.push_back(with_balance({field_text(each, "at"), field_text(each, "cause"), by,
                                 field_text(each, "warehouse"), route_of(each), field_text(each, "quantity")},
                                each.at("balance")));
    add_channel_and_time(rows.back(), each);
  }
  print_section(rows, 5, 2);
  if (!is_whole) fmt::print("For earlier movements, use --since or --limit.\n");
}

void print_holders(const json::value& story) {
  std::vector<row> rows{
      {"HELD BY", "STATE", "UNTIL", "CHANNEL", "CUSTOMER", "WAREHOUSE", "UNITS", "PREORDERED", "EXPECTED"}};
  for (const json::value& each : story.at("holders").as_array()) {
    add_cells(rows.emplace_back(), each,
              {"id", "state", "expires_at", "channel", "customer", "warehouse", "held", "preordered",
               "expected_at"});
  }
  if (story.at("held_by_others") != 0) {
    rows.push_back(
        {"(older ones; see --limit)", "", "", "", "", "", field_text(story, "held_by_others"), "", ""});
  }
  rows.size() > 1 ? print_section(rows, 6, 2) : fmt::print("\nNo units are held.\n");
}

void print_deliveries(const json::value& story) {
  std::vector<row> rows{{"DELIVERY", "WAREHOUSE", "EXPECTED", "INCOMING"}};
  for (const json::value& each : story.at("deliveries").as_array())
    add_cells(rows.emplace_back(), each, {"delivery", "warehouse", "expected_at", "quantity"});
  if (rows.size() > 1) print_section(rows, 3);
}

void print_waiters(const json::value& story) {
  const json::value* waiting = story.at("stock").as_object().if_contains("waiting");
  units unlisted = waiting != nullptr ? waiting->as_int64() : 0;
  std::vector<row> rows{{"WAITING", "UNTIL", "CHANNEL", "CUSTOMER", "PLACE", "UNITS"}};
  for (const json::value& each : story.at("waiters").as_array()) {
    add_cells(rows.emplace_back(), each, {"id", "expires_at", "channel", "customer", "place", "quantity"});
    unlisted -= each.at("quantity").as_int64();
  }
  if (unlisted > 0) rows.push_back({"(others; see --limit)", "", "", "", "", grouped(unlisted)});
  if (rows.size() > 1) print_section(rows, 4);
}

void print_sku(const json::value& story) {
  if (const json::value* kit = story.as_object().if_contains("kit")) {
    fmt::print("{} Only its components have stock to explain.\n", kit_text(*kit));
    return;
  }
  print_figures(story.at("stock"));
  print_balances(story);
  print_holders(story);
  print_deliveries(story);
  print_waiters(story);
}

/// What it asked for, beyond its lines.
void print_terms(const json::object& hold) {
  const auto given = [&](const char* field) {
    const json::value* value = hold.if_contains(field);
    return value != nullptr && !value->is_null() && *value != false ? value : nullptr;
  };
  if (const json::value* wanted = given("waiting_for"); wanted != nullptr && given("place") != nullptr)
    fmt::print("It waits for {} {}.\n", field_text(*wanted, "quantity"), field_text(*wanted, "sku"));
  if (const json::value* warehouses = given("warehouses"))
    fmt::print("It may take only from {}.\n", json::serialize(*warehouses));
  if (given("one_warehouse") != nullptr) fmt::print("It prefers one warehouse for all of its lines.\n");
  if (given("preorder") != nullptr) fmt::print("It may take from deliveries.\n");
  if (const json::value* kits = given("kits")) {
    for (const json::value& kit : kits->as_array()) {
      fmt::print("It asked for {} of the kit {}, which is {}.\n", field_text(kit, "quantity"),
                 field_text(kit, "sku"), lines_text(kit.at("components")));
    }
  }
}

void print_events(const json::value& story) {
  std::vector<row> rows{{"TIME", "EVENT", "CAUSE", "STATE", "KEY", "REVISION", "SUMMARY"}};
  for (const json::value& each : story.at("events").as_array()) {
    const std::string type = field_text(each, "type");
    const json::value& hold = each.at("data");
    rows.push_back({field_text(each, "time"), type.substr(type.rfind('.') + 1), field_text(each, "cause"),
                    field_text(hold, "state"), field_text(each, "keyname"), field_text(hold, "revision"),
                    field_text(each, "summary")});
  }
  if (rows.size() > 1) print_section(rows, 7, 3);
}

void print_reservation(const json::value& story) {
  const json::value& hold = story.at("reservation");
  std::vector<row> rows{{"RESERVATION", "STATE", "CHANNEL", "CUSTOMER", "DEADLINE", "REVISION", "PLACE"}};
  add_cells(rows.emplace_back(), hold,
            {"id", "state", "channel", "customer", "expires_at", "revision", "place"});
  print_table(without_unused_columns(rows, 5), 5);
  print_terms(hold.as_object());
  for (const json::value& each : story.at("at_risk").as_array()) {
    fmt::print("It is at risk: {} is {} short of {}.\n", field_text(each, "warehouse"),
               field_text(each, "shortfall"), field_text(each, "sku"));
  }

  rows = {{"SKU", "WAREHOUSE", "QUANTITY", "HELD", "SHIPPED", "RETURNED", "PREORDERED", "EXPECTED"}};
  for (const json::value& line : hold.at("lines").as_array()) {
    add_cells(rows.emplace_back(), line,
              {"sku", "warehouse", "quantity", "held", "shipped", "returned", "preordered", "expected_at"});
  }
  if (rows.size() > 1) print_section(rows, 2, 2);

  rows = {{"TIME", "CAUSE", "SKU", "WAREHOUSE", "MOVED", "UNITS", "HELD", "CHANNEL", "HAPPENED"}};
  for (const json::value& each : story.at("movements").as_array()) {
    add_cells(rows.emplace_back(), each, {"at", "cause", "sku", "warehouse"}).push_back(route_of(each));
    add_channel_and_time(add_cells(rows.back(), each, {"quantity", "held"}), each);
  }
  if (rows.size() > 1) print_section(rows, 5, 2);
  print_events(story);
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
