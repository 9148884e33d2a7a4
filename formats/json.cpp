#include "holdfast/formats/json.hpp"

#include <boost/json/serialize.hpp>
#include <boost/json/value.hpp>

#include "holdfast/formats/base64.hpp"
#include "holdfast/formats/cursors.hpp"

namespace holdfast {
namespace {

namespace json = boost::json;

/// The JSON of every value that an answer can have. A struct, so that its overloads can call each other.
struct json_form {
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
    return {{"sku", of(line.sku)},           {"warehouse", of(line.warehouse)},
            {"quantity", line.quantity},     {"held", line.held},
            {"shipped", line.shipped},       {"returned", line.returned},
            {"preordered", line.preordered}, {"expected_at", of(line.expected_at)}};
  }

  static json::value unless_zero(std::int64_t number) {
    return number != 0 ? json::value(number) : json::value();
  }

  static json::value unless_empty(const auto& values) { return values.empty() ? json::value() : of(values); }

  static json::object of(const component& part) {
    return {{"sku", of(part.sku)}, {"quantity", part.quantity}};
  }

  static json::object of(const wait_terms& terms) {
    return {{"sku", of(terms.sku)}, {"quantity", terms.quantity}};
  }

  static json::object of(const ordered_kit& each) {
    return {{"sku", of(each.sku)}, {"quantity", each.quantity}, {"components", of(each.components)}};
  }

  static json::object of(const reservation& hold) {
    const reservation_details& details = *hold.details;
    return {{"id", of(hold.id)},
            {"state", of(to_text(hold.state))},
            {"channel", of(hold.channel)},
            {"customer", of(hold.customer)},
            {"expires_at", of(hold.expires_at)},
            {"lines", of(hold.lines)},
            {"kits", of(details.kits)},
            {"warehouses", unless_empty(*details.source.warehouses)},
            {"one_warehouse", details.source.one_warehouse},
            {"preorder", details.source.preorder},
            {"revision", unless_zero(details.revision)},
            {"steps", hold.steps.size() + hold.steps_left_out},
            {"place", unless_zero(hold.place)},
            {"waiting_for", of(details.wait)}};
  }

  static json::object of(std::string_view label, json::value subject, const stock_figures& figures) {
    json::object quotas;
    for (const auto& [channel, unsold] : figures.quotas) quotas.emplace(channel.text(), unsold);
    return {{label, std::move(subject)},      {"on_hand", figures.on_hand},
            {"available", figures.available}, {"safety", figures.safety},
            {"cart", figures.cart},           {"ordered", figures.ordered},
            {"paid", figures.paid},           {"shortfall", figures.shortfall},
            {"shared", figures.shared},       {"sellable", figures.sellable},
            {"quotas", std::move(quotas)},    {"unsellable", figures.unsellable},
            {"incoming", figures.incoming},   {"backordered", figures.backordered}};
  }

  static json::object of(const warehouse_figures& local) {
    return of("warehouse", of(local.warehouse), local.figures);
  }

  static json::object of(const stock_report& report) {
    json::object fields = of("sku", of(report.sku), report.total);
    fields.emplace("waiting", report.waiting);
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
            {"cause", of(cause_names.text_of(row.why))},
            {"reason", of(row.reason)},
            {"key", of(row.key)},
            {"channel", of(row.channel)},
            {"happened_at", of(row.happened_at)},
            {"as_of", of(row.as_of)}};
  }

  static json::value of(const bookmark& mark) { return of(to_text(mark)); }

  static json::value of(const availability_cursor& cursor) { return of(to_text(cursor)); }

  static json::object page_of(const auto& page) {
    return {{"items", of(page.items)}, {"next", of(page.next)}};
  }
  static json::object of(const stock_page& page) { return page_of(page); }
  static json::object of(const movement_page& page) { return page_of(page); }
  static json::object of(const reservation_page& page) { return page_of(page); }
  static json::object of(const shortfall_page& page) { return page_of(page); }
  static json::object of(const event_page& page) { return page_of(page); }

  static json::object of(const reservation_events& page) { return page_of(page); }
  static json::object of(const availability_page& page) { return page_of(page); }
  template <class Definition>
  static json::object of(const definition_page<Definition>& page) {
    return page_of(page);
  }

  static json::object of(const availability& each) {
    return {{"sku", of(each.sku)}, {"sellable", each.sellable}, {"opens_at", of(each.opens_at)}};
  }

  static json::object of(const availability_list& list) { return {{"items", of(list.items)}}; }

  static json::object of(const expected_delivery& each) {
    json::object fields{{"warehouse", of(each.warehouse)},
                        {"delivery", of(each.expected.name)},
                        {"quantity", each.expected.quantity},
                        {"expected_at", of(each.expected.expected_at)}};
    if (each.sku) fields.emplace("sku", of(each.sku));
    return fields;
  }

  static json::object of(const delivery_list& list) {
    return list.is_of_all_skus ? page_of(list) : json::object{{"items", of(list.items)}};
  }

  static json::object of(const past_call& call) {
    return {{"position", call.change.mark.entry},
            {"event", of(call.change)},
            {"safety_before", of(call.safety_before)}};
  }

  static json::object of(const stock_history& history) {
    json::object fields = page_of(history.movements);
    fields.emplace("stock", of(history.stock));
    if (!*history.policies) return fields;
    fields.emplace("calls", of(history.calls));
    fields.emplace("policies", of(*history.policies));
    return fields;
  }

  static json::object of(const shortfall_report& each) {
    return {{"sku", of(each.sku)},
            {"warehouse", of(each.warehouse)},
            {"shortfall", each.missing},
            {"reservations", of(each.at_risk)},
            {"complete", each.is_complete}};
  }

  static json::object terms_of(const std::vector<quota>& quotas) {
    json::object terms;
    for (const quota& each : quotas) {
      terms.emplace(each.channel.text(), json::object{{"units", each.unsold},
                                                      {"keep", each.keep},
                                                      {"borrow", each.borrow},
                                                      {"until", of(each.until)}});
    }
    return terms;
  }

  static json::object of(const warehouse_stock& local) {
    return {{"warehouse", of(local.warehouse)},   {"safety", local.safety_setting},
            {"priority", of(local.priority)},     {"quotas", terms_of(local.quotas)},
            {"counted_at", of(local.counted_at)}, {"low_at", of(local.low_at)}};
  }

  static json::object of(const sku_stock& policies) {
    return {{"sku", of(policies.sku)},
            {"buckets", policies.pinned_buckets},
            {"warehouses", of(policies.warehouses)}};
  }

  static json::object of(const std::variant<problem, count_effect>& result) {
    if (const auto* refused = std::get_if<problem>(&result)) return of(*refused);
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

  static json::object of(const sale_window& window) {
    return {{"opens_at", of(window.opens_at)}, {"closes_at", of(window.closes_at)}};
  }

  static json::object of(const sale& rules) {
    return {{"name", of(rules.name)},
            {"sku", rules.skus.empty() ? of(rules.sku) : json::value()},
            {"channel", of(rules.channel)},
            {"opens_at", of(rules.opens_at)},
            {"closes_at", of(rules.closes_at)},
            {"per_customer", of(rules.per_customer)},
            {"skus", of(std::vector(rules.all_skus().begin(), rules.all_skus().end()))},
            {"windows", unless_empty(rules.windows)}};
  }

  static json::object of(const warehouse_definition& rules) {
    return {{"name", of(rules.name)},
            {"sells", rules.sells},
            {"channels", of(rules.channels)},
            {"priority", of(rules.priority)}};
  }

  static json::object of(const kit& rules) {
    return {{"name", of(rules.name)}, {"components", of(rules.components)}};
  }

  static json::object of(const definition_change& made) {
    json::object fields = std::visit([](const auto& rules) { return of(rules); }, made.subject);
    fields.emplace("id", made.id.text().empty() ? json::value() : of(made.id));
    return fields;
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
            {"repaired", pass.repaired()},
            {"stored", pass.is_stored}};
  }

  static json::object of(const member_status& status) {
    return {{"name", of(status.name)},
            {"alive", status.alive},
            {"partitions", status.partitions},
            {"buckets", status.buckets}};
  }

  static json::object of(const stopped_node& each) { return {{"name", of(each.name)}, {"at", of(each.at)}}; }

  static json::object of(const node_status& status) {
    return {{"nodes", of(status.nodes)},
            {"stopped", of(status.stopped)},
            {"ready", status.ready},
            {"now", of(status.now)}};
  }

  static json::object of(const archive_state& state) {
    return {{"closed_before", of(state.closed.before)},
            {"closed", state.closed.until},
            {"archived", state.archived},
            {"complete", state.is_complete}};
  }

  static json::object of(const journal_slice& slice) {
    return {{"last", slice.last}, {"entries", of(to_base64(slice.entries))}};
  }

  static json::object of(const stock_balance& each) {
    return {{"sku", of(each.sku)},     {"warehouse", of(each.warehouse)}, {"on_hand", each.level.on_hand},
            {"cart", each.level.cart}, {"ordered", each.level.ordered},   {"paid", each.level.paid}};
  }

  static json::object of(const balance_page& page) {
    json::object fields = page_of(page);
    fields.emplace("archived", page.archived);
    return fields;
  }

  static json::object of(const receipt& result) { return of(result.hold); }
  static json::object of(const metrics_text& metrics) { return {{"text", of(metrics.text)}}; }

  static json::object of(const problem& refused) {
    json::object fields{{"code", of(to_text(refused.code))}, {"detail", of(refused.detail)}};
    if (refused.code == problem_code::sold_out) fields.emplace("short", of(refused.shortages));
    if (refused.code == problem_code::waiting) fields.emplace("place", refused.place);
    return fields;
  }

  static json::object of(const subscriber_status& each) {
    return {{"name", of(each.name)}, {"kind", of(each.kind)},      {"node", of(each.node)},
            {"behind", each.behind}, {"lag_ms", each.lag.count()}, {"failure", of(each.failure)}};
  }

  static json::object of(const subscriber_list& list) { return {{"items", of(list.items)}}; }

  static json::object of(const buyer_outcomes& counted) {
    json::array channels;
    channels.reserve(counted.channels.size());
    for (const auto& [channel, quantity] : counted.channels) {
      channels.push_back(json::object{{"channel", channel.text().empty() ? json::value() : of(channel)},
                                      {"units", quantity}});
    }
    return {{"carts", counted.carts},     {"orders", counted.orders},   {"waitlisted", counted.waitlisted},
            {"refused", counted.refused}, {"limited", counted.limited}, {"channels", std::move(channels)}};
  }

  static json::object of(const node_activity& each) {
    return {{"name", of(each.name)},
            {"buckets", each.buckets},
            {"sold", each.sold},
            {"refused", each.refused},
            {"outcomes", of(each.outcomes)}};
  }

  static json::object of(const sku_activity& activity) {
    return {{"sku", of(activity.sku)}, {"at", of(activity.at)}, {"nodes", of(activity.nodes)}};
  }

  static json::object call_of(const auto& call, json::object fields) {
    json::object all{{"id", of(call.id)}, {"sku", of(call.sku)}};
    if constexpr (requires { call.warehouse; }) all.emplace("warehouse", of(call.warehouse));
    all.insert(fields.begin(), fields.end());
    return all;
  }

  static json::object move_of(const auto& call) {
    return call_of(call, {{"from", of(call.from)}, {"to", of(call.to)}, {"quantity", call.quantity}});
  }

  static json::object of(const transfer_stock& call) {
    json::object fields = move_of(call);
    fields.emplace("at", of(call.at));
    return fields;
  }

  static json::object of(const set_delivery& call) {
    return call_of(call, {{"delivery", of(call.delivery)},
                          {"quantity", call.quantity},
                          {"expected_at", of(call.expected_at)}});
  }

  static json::object of(const move_quota& call) { return move_of(call); }

  static json::object of(const adjust& call) {
    return call_of(call, {{"delta", call.delta},
                          {"reason", of(call.reason)},
                          {"at", of(call.at)},
                          {"delivery", of(call.delivery)}});
  }

  static json::object of(const count_stock& call) {
    return call_of(call, {{"on_hand", call.on_hand}, {"as_of", of(call.as_of)}});
  }

  static json::object of(const set_policy& call) {
    return call_of(call, {{"safety", of(call.safety)},
                          {"priority", of(call.priority)},
                          {"quotas", call.quotas ? json::value(terms_of(*call.quotas)) : json::value{}},
                          {"buckets", of(call.buckets)},
                          {"low_at", of(call.low_at)}});
  }

  static json::object of(const stock_signal& signal) {
    return {{"sku", of(signal.sku)},
            {"warehouse", of(signal.warehouse)},
            {"available", signal.available},
            {"shortfall", signal.shortfall}};
  }

  static json::object of(const event& change) {
    json::object data = std::visit([](const auto& subject) { return of(subject); }, change.subject);
    if (change.why == cause::count) data.emplace("delta", change.delta);
    json::object fields(10);
    fields.emplace("specversion", "1.0");
    fields.emplace("id", of(change.mark));
    fields.emplace("source", "/holdfast");
    fields.emplace("type", of(type_of(change)));
    fields.emplace("subject", of(subject_of(change)));
    fields.emplace("time", of(change.at));
    fields.emplace("datacontenttype", "application/json");
    fields.emplace("cause", of(cause_names.text_of(change.why)));
    if (change.key) fields.emplace("keyname", of(change.key));
    fields.emplace("data", std::move(data));
    return fields;
  }
};

}  // namespace

json::object to_json(const answer& reply) {
  return std::visit([](const auto& each) { return json_form::of(each); }, reply);
}

std::string to_cloud_event(const event& change) {
  return json::serialize(json_form::of(change));
}

}  // namespace holdfast
