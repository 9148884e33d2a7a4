#include "holdfast/gateway/http/render.hpp"

#include <boost/json/serialize.hpp>
#include <boost/json/value.hpp>
#include <boost/url/encode.hpp>
#include <boost/url/rfc/unreserved_chars.hpp>

#include "holdfast/domain/overloaded.hpp"

namespace holdfast::http {
namespace {

namespace json = boost::json;

constexpr int created_status = 201;

/// The JSON of every value that an answer can have. A struct, so that its overloads can call each other.
struct to_json {
  static json::value of(std::int64_t number) { return number; }
  static json::value of(std::string_view text) { return json::string{text}; }
  static json::value of(instant moment) { return of(format_time(moment)); }

  template <class Tag>
  static json::value of(const name<Tag>& value) {
    return of(value.text());
  }

  template <class Value>
  static json::value of(const std::optional<Value>& value) {
    return value ? of(*value) : json::value{};
  }

  template <class Value>
  static json::value of(const std::vector<Value>& values) {
    json::array items;
    items.reserve(values.size());
    for (const Value& value : values) items.push_back(of(value));
    return items;
  }

  static json::object of(const shortage& each) {
    return {{"sku", of(each.sku)}, {"requested", each.requested}, {"sellable", each.sellable}};
  }

  static json::object of(const reservation_line& line) {
    return {{"sku", of(line.sku)}, {"warehouse", of(line.warehouse)}, {"quantity", line.quantity},
            {"held", line.held},   {"shipped", line.shipped},         {"returned", line.returned}};
  }

  static json::object of(const reservation& hold) {
    return {{"id", of(hold.id)},
            {"state", of(to_text(hold.state))},
            {"channel", of(hold.channel)},
            {"customer", of(hold.customer)},
            {"expires_at", of(hold.expires_at)},
            {"lines", of(hold.lines)}};
  }

  static json::object of(std::string_view label, json::value subject, const stock_figures& figures) {
    json::object quotas;
    for (const auto& [channel, unsold] : figures.quotas) quotas.emplace(channel.text(), unsold);
    return {
        {label, std::move(subject)},    {"on_hand", figures.on_hand},     {"available", figures.available},
        {"safety", figures.safety},     {"cart", figures.cart},           {"ordered", figures.ordered},
        {"paid", figures.paid},         {"shortfall", figures.shortfall}, {"shared", figures.shared},
        {"sellable", figures.sellable}, {"quotas", std::move(quotas)}};
  }

  static json::object of(const warehouse_figures& local) {
    return of("warehouse", of(local.warehouse), local.figures);
  }

  static json::object of(const stock_report& report) {
    json::object fields = of("sku", of(report.sku), report.total);
    fields.emplace("warehouses", of(report.warehouses));
    if (report.counted) fields.emplace("ignored", report.counted->is_ignored);
    return fields;
  }

  static json::object of(const movement& row) {
    return {{"position", row.entry},
            {"at", of(row.at)},
            {"sku", of(row.sku)},
            {"warehouse", of(row.warehouse)},
            {"source", of(to_text(row.source))},
            {"target", of(to_text(row.target))},
            {"quantity", row.quantity},
            {"reservation", of(row.reservation)},
            {"change", of(row.change)},
            {"cause", of(motive_names.text_of(row.why))},
            {"reason", of(row.reason)}};
  }

  static json::value of(const bookmark& mark) {
    return of(fmt::format("{}-{}", mark.entry, mark.seal.value()));
  }

  static json::object page_of(const auto& page) {
    return {{"items", of(page.items)}, {"next", of(page.next)}};
  }
  static json::object of(const stock_page& page) { return page_of(page); }
  static json::object of(const movement_page& page) { return page_of(page); }
  static json::object of(const reservation_page& page) { return page_of(page); }
  static json::object of(const shortfall_page& page) { return page_of(page); }

  static json::object of(const stock_history& history) {
    json::object fields = page_of(history.movements);
    fields.emplace("stock", of(history.stock));
    return fields;
  }

  static json::object of(const shortfall_report& each) {
    return {{"sku", of(each.sku)},
            {"warehouse", of(each.warehouse)},
            {"shortfall", each.missing},
            {"reservations", of(each.at_risk)},
            {"complete", each.is_complete}};
  }

  static json::object of(const warehouse_stock& local) {
    json::object quotas;
    for (const quota& each : local.quotas) {
      quotas.emplace(each.channel.text(), json::object{{"units", each.unsold},
                                                       {"keep", each.keep},
                                                       {"borrow", each.borrow},
                                                       {"until", of(each.until)}});
    }
    return {{"warehouse", of(local.warehouse)},
            {"safety", local.safety_setting},
            {"priority", of(local.priority)},
            {"quotas", std::move(quotas)},
            {"counted_at", of(local.counted_at)}};
  }

  static json::object of(const sku_stock& policies) {
    return {{"sku", of(policies.sku)},
            {"buckets", policies.pinned_buckets},
            {"warehouses", of(policies.warehouses)}};
  }

  static json::object of(const std::variant<problem, count_effect>& result) {
    if (const auto* refused = std::get_if<problem>(&result))
      return {{"code", of(to_text(refused->code))}, {"detail", of(refused->detail)}};
    const auto& effect = std::get<count_effect>(result);
    return {{"before", effect.before},
            {"after", effect.after},
            {"held", effect.held},
            {"ignored", effect.is_ignored},
            {"repeated", effect.is_repeated}};
  }

  static json::object of(const count_results& results) {
    return {{"now", of(results.now)}, {"items", of(results.items)}};
  }

  static json::object of(const sale& rules) {
    return {{"name", of(rules.name)},           {"sku", of(rules.sku)},
            {"channel", of(rules.channel)},     {"opens_at", of(rules.opens_at)},
            {"closes_at", of(rules.closes_at)}, {"per_customer", of(rules.per_customer)}};
  }

  static json::object of(const difference& each) {
    return {{"kind", of(to_text(each.kind))},  {"sku", of(each.sku)},
            {"warehouse", of(each.warehouse)}, {"reservation", of(each.reservation)},
            {"detail", of(each.detail)},       {"repaired", each.repaired}};
  }

  static json::object of(const reconciliation& pass) {
    return {{"finished_at", of(pass.finished_at)},
            {"checked", pass.checked},
            {"differences", of(pass.differences)},
            {"repaired", pass.repaired()}};
  }

  static json::object of(const member_status& status) {
    return {{"name", of(status.name)},
            {"alive", status.alive},
            {"partitions", status.partitions},
            {"buckets", status.buckets}};
  }
};

response with_body(const json::object& body) {
  return {.body = json::serialize(body) + '\n'};
}

response render_receipt(const receipt& result) {
  response made = with_body(to_json::of(result.hold));
  if (result.created) {
    made.status = created_status;
    made.headers.emplace_back(
        "Location",
        "/v1/reservations/" + boost::urls::encode(result.hold.id.text(), boost::urls::unreserved_chars));
  }
  return made;
}

response render_status(const node_status& status, view shown_as) {
  if (shown_as == view::plain) return with_body({{"nodes", to_json::of(status.nodes)}});
  if (status.ready) return with_body({{"status", "ready"}});
  return render_problem(
      refusal(problem_code::busy,
              "the node is starting, stopping, cut off from its peers, or cannot write its ledger"));
}

}  // namespace

response render(const answer& reply, view shown_as) {
  return std::visit(overloaded{[](const problem& refused) { return render_problem(refused); },
                               [](const receipt& result) { return render_receipt(result); },
                               [&](const node_status& status) { return render_status(status, shown_as); },
                               [](const auto& other) { return with_body(to_json::of(other)); }},
                    reply);
}

response render_problem(const problem& refused, std::optional<int> status) {
  const int code = status.value_or(status_of(refused.code));
  json::object body{{"status", code},
                    {"code", to_json::of(to_text(refused.code))},
                    {"detail", to_json::of(refused.detail)}};
  if (refused.code == problem_code::sold_out) body.emplace("short", to_json::of(refused.shortages));

  response made = with_body(body);
  made.status = code;
  made.content_type = "application/problem+json";
  if (refused.code == problem_code::rate_limited || refused.code == problem_code::busy ||
      refused.code == problem_code::unknown_outcome) {
    const auto wait =
        std::max(std::chrono::ceil<std::chrono::seconds>(refused.retry_after), std::chrono::seconds{1});
    made.headers.emplace_back("Retry-After", std::to_string(wait.count()));
  }
  return made;
}

}  // namespace holdfast::http
