#include "holdfast/cli/story.hpp"

#include <algorithm>
#include <set>

#include "holdfast/cli/find_kit.hpp"
#include "holdfast/cli/paging.hpp"

namespace holdfast::cli {
namespace {

namespace json = boost::json;
using sheets::patient_client;

/// One old hold behind millions of movements must not make the plain command slow.
constexpr int holder_pages_by_default = 20;
/// The head of a wait-list lies behind all of the SKU's earlier orders.
constexpr int waiter_pages_by_default = 200;

account account_at(const json::value& movement, const char* end) {
  return parse_account(movement.at(end).as_string()).value();
}

bool is_before(const json::value& time, const std::optional<instant>& since) {
  return since && parse_time(time.as_string()) < since;
}

/// A node of an earlier release does not have every field.
json::value field_or_null(const json::value& subject, const char* field) {
  const json::value* found = subject.as_object().if_contains(field);
  return found != nullptr ? *found : json::value{};
}

bool has_any(const json::value& stock, const char* figure) {
  const json::value units = field_or_null(stock, figure);
  return !units.is_null() && units != 0;
}

json::object balance_of(const levels& level) {
  return {{"on_hand", level.on_hand},
          {"cart", level.cart},
          {"ordered", level.ordered},
          {"paid", level.paid},
          {"free", level.free()}};
}

levels levels_in(const json::value& stock) {
  return {stock.at("on_hand").as_int64(), stock.at("cart").as_int64(), stock.at("ordered").as_int64(),
          stock.at("paid").as_int64()};
}

/// From today's figures backwards, so that the work does not depend on how long the history is.
void add_movements(json::object& story, patient_client& node, const std::string& query,
                   const explain_options& options) {
  json::array movements;
  levels level;
  bool is_whole = true;
  read_pages(node, "/v1/stock/history" + query, "before", [&](json::object& page) {
    if (story.emplace("stock", page.at("stock")).second) level = levels_in(page.at("stock"));
    for (json::value& each : page.at("items").as_array()) {
      is_whole = std::ssize(movements) < options.rows() && !is_before(each.at("at"), options.since);
      if (!is_whole) break;
      each.as_object()["balance"] = balance_of(level);
      level.move(account_at(each, "target"), account_at(each, "source"), each.at("quantity").as_int64());
      movements.push_back(std::move(each));
    }
    return is_whole;
  });
  std::reverse(movements.begin(), movements.end());
  story["opening"] = balance_of(level);
  story["movements"] = std::move(movements);
  story["is_whole"] = is_whole;
}

void add_holders(json::object& story, patient_client& node, const std::string& query,
                 const explain_options& options) {
  const levels level = levels_in(story.at("stock"));
  units unlisted = level.held();
  json::array holders;
  std::set<std::string> seen;
  int pages = 0;
  const auto wants_more = [&] { return unlisted > 0 && std::ssize(seen) < options.rows(); };
  read_pages(node, "/v1/stock/holders" + query, "before", [&](json::object& page) {
    for (const json::value& hold : page.at("items").as_array()) {
      if (!wants_more() || !seen.emplace(hold.at("id").as_string()).second) continue;
      for (const json::value& line : hold.at("lines").as_array()) {
        if (line.at("sku").as_string() != options.sku.value() || line.at("held") == 0) continue;
        json::object& holder = holders.emplace_back(json::object{}).as_object();
        for (const char* field : {"id", "state", "channel", "customer", "expires_at"})
          holder[field] = hold.at(field);
        for (const char* field : {"warehouse", "held", "preordered", "expected_at"})
          holder[field] = field_or_null(line, field);
        unlisted -= line.at("held").as_int64();
      }
    }
    return wants_more() && (options.limit || ++pages < holder_pages_by_default);
  });
  story["holders"] = std::move(holders);
  story["held_by_others"] = std::max<units>(unlisted, 0);
}

/// The search gives them in their order of arrival, which is their place.
json::array first_waiters(patient_client& node, const json::value& stock, const explain_options& options) {
  json::array waiters;
  if (!has_any(stock, "waiting")) return waiters;
  units unlisted = stock.at("waiting").as_int64();
  int pages = 0;
  const auto wants_more = [&] { return unlisted > 0 && std::ssize(waiters) < options.rows(); };
  const std::string target = fmt::format("/v1/reservations?state=waiting&sku={}&limit={}",
                                         percent_encoded(options.sku.value()), page_size_max);
  read_pages(node, target, "after", [&](json::object& page) {
    for (const json::value& hold : page.at("items").as_array()) {
      if (!wants_more()) break;
      json::object waiter{{"place", std::ssize(waiters) + 1},
                          {"quantity", hold.at("waiting_for").at("quantity")}};
      for (const char* field : {"id", "channel", "customer", "expires_at"}) waiter[field] = hold.at(field);
      unlisted -= waiter.at("quantity").as_int64();
      waiters.push_back(std::move(waiter));
    }
    return wants_more() && (options.limit || ++pages < waiter_pages_by_default);
  });
  return waiters;
}

units total_of(const json::value& hold, const char* figure) {
  units sum = 0;
  for (const json::value& line : hold.at("lines").as_array()) sum += line.at(figure).as_int64();
  return sum;
}

/// What an event did to the goods and the money, where its cause alone does not say. Null otherwise.
json::value summary_of(const json::value& event, const json::value& before) {
  const std::string_view why = event.at("cause").as_string();
  if (why == "refund_due") return "paid too late: refund the customer";
  if (before.is_null()) return {};
  const json::value& after = event.at("data");
  const auto gain = [&](const char* figure) { return total_of(after, figure) - total_of(before, figure); };
  const units held = total_of(after, "held");
  const std::string rest = held > 0 ? fmt::format(", {} still held", held) : "";
  const char* ended = before.at("state") == "paid" ? "refunded" : "cancelled";
  std::string text;
  if (why == "ship" || why == "counted_ship") text = fmt::format("{} shipped{}", gain("shipped"), rest);
  if (why == "cancel" && gain("held") < 0) text = fmt::format("{} {}{}", -gain("held"), ended, rest);
  if (why == "write_off") text = fmt::format("{} {} and written off{}", -gain("held"), ended, rest);
  if (why == "return") text = fmt::format("{} returned and restocked", gain("returned"));
  if (why == "scrap") text = fmt::format("{} returned, not restocked", gain("returned"));
  return text.empty() ? json::value{} : json::value(text);
}

json::array shortfalls_naming(patient_client& node, const json::value& hold) {
  std::set<std::string> skus;
  for (const json::value& line : hold.at("lines").as_array()) {
    if (line.at("held") != 0) skus.emplace(line.at("sku").as_string());
  }
  json::array found;
  for (const std::string& sku : skus) {
    const auto reply = node.insist("GET", "/v1/stock/shortfalls?sku=" + percent_encoded(sku));
    // A node of an earlier release does not have the parameter.
    if (reply.status != 200) break;
    for (const json::value& each : reply.body.at("items").as_array()) {
      if (std::ranges::count(each.at("reservations").as_array(), hold.at("id")) == 0) continue;
      found.push_back(json::object{
          {"sku", sku}, {"warehouse", each.at("warehouse")}, {"shortfall", each.at("shortfall")}});
    }
  }
  return found;
}

json::array events_of(patient_client& node, const std::string& id, const explain_options& options) {
  json::array events;
  const std::string target = fmt::format("/v1/reservations/{}/events?limit=", id);
  // A node of an earlier release does not have the route.
  if (node.insist("GET", target + "1").status == 404) return events;
  json::value before;
  read_pages(node, target + std::to_string(page_size_max), "after", [&](json::object& page) {
    for (json::value& each : page.at("items").as_array()) {
      each.as_object().emplace("summary", summary_of(each, before));
      before = each.at("data");
      if (!is_before(each.at("time"), options.since)) events.push_back(std::move(each));
    }
    return true;
  });
  return events;
}

}  // namespace

json::object story_of_sku(const explain_options& options) {
  patient_client node{options.url};
  if (std::optional<json::value> kit = find_kit(node, options.sku.value())) return {{"kit", std::move(*kit)}};
  const std::string query = fmt::format("?sku={}&limit={}", percent_encoded(options.sku.value()),
                                        std::min<std::int64_t>(options.rows() + 1, page_size_max));
  json::object story;
  add_movements(story, node, query, options);
  add_holders(story, node, query, options);
  const json::value stock = story.at("stock");
  story["deliveries"] =
      has_any(stock, "incoming")
          ? node.ask("GET", "/v1/stock/deliveries?sku=" + percent_encoded(options.sku.value())).at("items")
          : json::array{};
  story["waiters"] = first_waiters(node, stock, options);
  return story;
}

json::object story_of_reservation(const explain_options& options) {
  patient_client node{options.url};
  const std::string id = percent_encoded(options.reservation.value());
  json::value hold = node.ask("GET", "/v1/reservations/" + id);
  json::array movements;
  std::map<std::string, levels> moved;
  read_pages(node, fmt::format("/v1/movements?reservation={}&limit={}", id, page_size_max), "after",
             [&](json::object& page) {
               for (json::value& each : page.at("items").as_array()) {
                 levels& sum = moved[each.at("sku").as_string().c_str()];
                 sum.move(account_at(each, "source"), account_at(each, "target"),
                          each.at("quantity").as_int64());
                 each.as_object()["held"] = sum.held();
                 if (!is_before(each.at("at"), options.since)) movements.push_back(std::move(each));
               }
               return true;
             });
  json::array at_risk = shortfalls_naming(node, hold);
  return {{"reservation", std::move(hold)},
          {"movements", std::move(movements)},
          {"events", events_of(node, id, options)},
          {"at_risk", std::move(at_risk)}};
}

}  // namespace holdfast::cli
