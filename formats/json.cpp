#include "holdfast/formats/json.hpp"

#include <initializer_list>
#include <ranges>

#include "holdfast/formats/base64.hpp"
#include "holdfast/formats/cursors.hpp"
#include "holdfast/formats/json_writer.hpp"

namespace holdfast {
namespace {

template <class Value>
concept text_like = std::convertible_to<const Value&, std::string_view>;

/// The JSON of every value that an answer can have. A struct is an object, and `describe` gives its members.
class json_form {
public:
  [[nodiscard]] static std::string of(const auto&... parts) {
    json_form form;
    form.out_.object([&] { (form.describe(parts), ...); });
    return std::move(form.out_).finish();
  }

  /// It only points at its value.
  struct member {
    template <class Value>
    member(std::string_view key, const Value& given)
        : name(key),
          value(static_cast<const void*>(&given)),
          put([](json_form& form, const void* erased) { form.put(*static_cast<const Value*>(erased)); }) {}

    std::string_view name;
    const void* value;
    void (*put)(json_form&, const void*);
  };

private:
  void add(std::initializer_list<member> members) {
    for (const member& each : members) describe(each);
  }

  void describe(const member& each) {
    out_.key(each.name);
    each.put(*this, each.value);
  }

  void put(bool value) { out_.boolean(value); }
  void put(instant moment) { put(format_time(moment)); }
  void put(const bookmark& mark) { put(to_text(mark)); }
  void put(const availability_cursor& cursor) { put(to_text(cursor)); }

  template <class Tag>
  void put(const name<Tag>& value) {
    put(value.text());
  }

  template <class Value>
  void put(const std::optional<Value>& value) {
    value ? put(*value) : out_.null();
  }

  template <class Value>
  void put(const Value& value) {
    if constexpr (std::integral<Value>) {
      out_.number(value);
    } else if constexpr (text_like<Value>) {
      out_.string(value);
    } else if constexpr (std::is_pointer_v<Value>) {
      value != nullptr ? put(*value) : out_.null();
    } else if constexpr (std::ranges::range<Value>) {
      out_.array([&] {
        for (const auto& each : value) this->put(each);
      });
    } else {
      out_.object([&] { this->describe(value); });
    }
  }

  /// Is written as null unless the condition holds.
  template <class Value>
  static const Value* only_if(bool condition, const Value& value) {
    return condition ? &value : nullptr;
  }

  template <class... Alternatives>
  void describe(const std::variant<Alternatives...>& value) {
    std::visit([this](const auto& held) { this->describe(held); }, value);
  }

  void describe(const shortage& each) {
    add({{"sku", each.sku}, {"requested", each.requested}, {"sellable", each.sellable}});
  }

  void describe(const reservation_line& line) {
    add({{"sku", line.sku},
         {"warehouse", line.warehouse},
         {"quantity", line.quantity},
         {"held", line.held},
         {"shipped", line.shipped},
         {"returned", line.returned},
         {"preordered", line.preordered},
         {"expected_at", line.expected_at}});
  }

  void describe(const component& part) { add({{"sku", part.sku}, {"quantity", part.quantity}}); }
  void describe(const wait_terms& terms) { add({{"sku", terms.sku}, {"quantity", terms.quantity}}); }

  void describe(const ordered_kit& each) {
    add({{"sku", each.sku}, {"quantity", each.quantity}, {"components", each.components}});
  }

  void describe(const reservation& hold) {
    const reservation_details& details = *hold.details;
    add({{"id", hold.id},
         {"state", to_text(hold.state)},
         {"channel", hold.channel},
         {"customer", hold.customer},
         {"expires_at", hold.expires_at},
         {"lines", hold.lines},
         {"kits", details.kits},
         {"warehouses", only_if(!details.source.warehouses->empty(), *details.source.warehouses)},
         {"one_warehouse", details.source.one_warehouse},
         {"preorder", details.source.preorder},
         {"revision", only_if(details.revision != 0, details.revision)},
         {"steps", hold.steps.size() + hold.steps_left_out},
         {"place", only_if(hold.place != 0, hold.place)},
         {"waiting_for", details.wait}});
  }

  void describe(const stock_figures& figures) {
    add({{"on_hand", figures.on_hand},
         {"available", figures.available},
         {"safety", figures.safety},
         {"cart", figures.cart},
         {"ordered", figures.ordered},
         {"paid", figures.paid},
         {"shortfall", figures.shortfall},
         {"shared", figures.shared},
         {"sellable", figures.sellable}});
    out_.key("quotas");
    out_.object([&] {
      for (const auto& [channel, unsold] : figures.quotas) add({{channel.text(), unsold}});
    });
    add({{"unsellable", figures.unsellable},
         {"incoming", figures.incoming},
         {"backordered", figures.backordered}});
  }

  void describe(const warehouse_figures& local) {
    add({{"warehouse", local.warehouse}});
    describe(local.figures);
  }

  void describe(const stock_report& report) {
    add({{"sku", report.sku}});
    describe(report.total);
    add({{"waiting", report.waiting}, {"warehouses", report.warehouses}});
    if (report.counted) add({{"ignored", report.counted->is_ignored}});
  }

  void describe(const movement& row) {
    add({{"position", row.entry},
         {"at", row.at},
         {"sku", row.sku},
         {"warehouse", row.warehouse},
         {"source", to_text(row.source)},
         {"target", to_text(row.target)},
         {"quantity", row.quantity},
         {"reservation", row.reservation},
         {"change", row.change},
         {"cause", cause_names.text_of(row.why)},
         {"reason", row.reason},
         {"key", row.key},
         {"channel", row.channel},
         {"happened_at", row.happened_at},
         {"as_of", row.as_of}});
  }

  void add_page(const auto& page) { add({{"items", page.items}, {"next", page.next}}); }
  void describe(const stock_page& page) { add_page(page); }
  void describe(const movement_page& page) { add_page(page); }
  void describe(const reservation_page& page) { add_page(page); }
  void describe(const shortfall_page& page) { add_page(page); }
  void describe(const event_page& page) { add_page(page); }
  void describe(const reservation_events& page) { add_page(page); }
  void describe(const availability_page& page) { add_page(page); }

  template <class Definition>
  void describe(const definition_page<Definition>& page) {
    add_page(page);
  }

  void describe(const availability& each) {
    add({{"sku", each.sku}, {"sellable", each.sellable}, {"opens_at", each.opens_at}});
  }

  void describe(const availability_list& list) { add({{"items", list.items}}); }

  void describe(const expected_delivery& each) {
    add({{"warehouse", each.warehouse},
         {"delivery", each.expected.name},
         {"quantity", each.expected.quantity},
         {"expected_at", each.expected.expected_at}});
    if (each.sku) add({{"sku", each.sku}});
  }

  void describe(const delivery_list& list) {
    list.is_of_all_skus ? add_page(list) : add({{"items", list.items}});
  }

  void describe(const past_call& call) {
    add({{"position", call.change.mark.entry},
         {"event", call.change},
         {"safety_before", call.safety_before}});
  }

  void describe(const stock_history& history) {
    add_page(history.movements);
    add({{"stock", history.stock}});
    if (*history.policies) add({{"calls", history.calls}, {"policies", *history.policies}});
  }

  void describe(const shortfall_report& each) {
    add({{"sku", each.sku},
         {"warehouse", each.warehouse},
         {"shortfall", each.missing},
         {"reservations", each.at_risk},
         {"complete", each.is_complete}});
  }

  void describe(const quota& each) {
    add({{"units", each.unsold}, {"keep", each.keep}, {"borrow", each.borrow}, {"until", each.until}});
  }

  /// Quotas are an object, by channel.
  void put(const std::vector<quota>& quotas) {
    out_.object([&] {
      for (const quota& each : quotas) add({{each.channel.text(), each}});
    });
  }

  void describe(const warehouse_stock& local) {
    add({{"warehouse", local.warehouse},
         {"safety", local.safety_setting},
         {"priority", local.priority},
         {"quotas", local.quotas},
         {"counted_at", local.counted_at},
         {"low_at", local.low_at}});
  }

  void describe(const sku_stock& policies) {
    add({{"sku", policies.sku}, {"buckets", policies.pinned_buckets}, {"warehouses", policies.warehouses}});
  }

  void describe(const count_effect& effect) {
    add({{"before", effect.before},
         {"after", effect.after},
         {"held", effect.held},
         {"ignored", effect.is_ignored},
         {"repeated", effect.is_repeated}});
  }

  void describe(const count_results& results) { add({{"now", results.now}, {"items", results.items}}); }

  void describe(const sale_window& window) {
    add({{"opens_at", window.opens_at}, {"closes_at", window.closes_at}});
  }

  void describe(const sale& rules) {
    add({{"name", rules.name},
         {"sku", only_if(rules.skus.empty(), rules.sku)},
         {"channel", rules.channel},
         {"opens_at", rules.opens_at},
         {"closes_at", rules.closes_at},
         {"per_customer", rules.per_customer},
         {"skus", rules.all_skus()},
         {"windows", only_if(!rules.windows.empty(), rules.windows)}});
  }

  void describe(const warehouse_definition& rules) {
    add({{"name", rules.name},
         {"sells", rules.sells},
         {"channels", rules.channels},
         {"priority", rules.priority}});
  }

  void describe(const kit& rules) { add({{"name", rules.name}, {"components", rules.components}}); }

  void describe(const definition_change& made) {
    describe(made.subject);
    add({{"id", only_if(!made.id.text().empty(), made.id)}});
  }

  void describe(const difference& each) {
    add({{"kind", to_text(each.kind)},
         {"sku", each.sku},
         {"warehouse", each.warehouse},
         {"reservation", each.reservation},
         {"detail", each.detail},
         {"repaired", each.repaired}});
  }

  void describe(const reconciliation& pass) {
    add({{"finished_at", pass.finished_at},
         {"checked", pass.checked},
         {"differences", pass.differences},
         {"repaired", pass.repaired()},
         {"stored", pass.is_stored}});
  }

  void describe(const member_status& status) {
    add({{"name", status.name},
         {"alive", status.alive},
         {"partitions", status.partitions},
         {"buckets", status.buckets}});
  }

  void describe(const stopped_node& each) { add({{"name", each.name}, {"at", each.at}}); }

  void describe(const node_status& status) {
    add({{"nodes", status.nodes}, {"stopped", status.stopped}, {"ready", status.ready}, {"now", status.now}});
  }

  void describe(const archive_state& state) {
    add({{"closed_before", state.closed.before},
         {"closed", state.closed.until},
         {"archived", state.archived},
         {"complete", state.is_complete}});
  }

  void describe(const journal_slice& slice) {
    add({{"last", slice.last}, {"entries", to_base64(slice.entries)}});
  }

  void describe(const stock_balance& each) {
    add({{"sku", each.sku},
         {"warehouse", each.warehouse},
         {"on_hand", each.level.on_hand},
         {"cart", each.level.cart},
         {"ordered", each.level.ordered},
         {"paid", each.level.paid}});
  }

  void describe(const balance_page& page) {
    add_page(page);
    add({{"archived", page.archived}});
  }

  void describe(const receipt& result) { describe(result.hold); }
  void describe(const metrics_text& metrics) { add({{"text", metrics.text}}); }

  void describe(const problem& refused) {
    add({{"code", to_text(refused.code)}, {"detail", refused.detail}});
    if (refused.code == problem_code::sold_out) add({{"short", refused.shortages}});
    if (refused.code == problem_code::waiting) add({{"place", refused.place}});
  }

  void describe(const subscriber_status& each) {
    add({{"name", each.name},
         {"kind", each.kind},
         {"node", each.node},
         {"behind", each.behind},
         {"lag_ms", each.lag.count()},
         {"failure", each.failure}});
  }

  void describe(const subscriber_list& list) { add({{"items", list.items}}); }

  void describe(const buyer_outcomes& counted) {
    add({{"carts", counted.carts},
         {"orders", counted.orders},
         {"waitlisted", counted.waitlisted},
         {"refused", counted.refused},
         {"limited", counted.limited}});
    out_.key("channels");
    out_.array([&] {
      for (const auto& sold : counted.channels) {
        out_.object([&] {
          add({{"channel", only_if(!sold.first.text().empty(), sold.first)}, {"units", sold.second}});
        });
      }
    });
  }

  void describe(const node_activity& each) {
    add({{"name", each.name},
         {"buckets", each.buckets},
         {"sold", each.sold},
         {"refused", each.refused},
         {"outcomes", each.outcomes}});
  }

  void describe(const sku_activity& activity) {
    add({{"sku", activity.sku}, {"at", activity.at}, {"nodes", activity.nodes}});
  }

  void add_call(const auto& call, std::initializer_list<member> own) {
    add({{"id", call.id}, {"sku", call.sku}});
    if constexpr (requires { call.warehouse; }) add({{"warehouse", call.warehouse}});
    add(own);
  }

  void describe(const transfer_stock& call) {
    add_call(call, {{"from", call.from}, {"to", call.to}, {"quantity", call.quantity}, {"at", call.at}});
  }

  void describe(const set_delivery& call) {
    add_call(call,
             {{"delivery", call.delivery}, {"quantity", call.quantity}, {"expected_at", call.expected_at}});
  }

  void describe(const move_quota& call) {
    add_call(call, {{"from", call.from}, {"to", call.to}, {"quantity", call.quantity}});
  }

  void describe(const adjust& call) {
    add_call(call,
             {{"delta", call.delta}, {"reason", call.reason}, {"at", call.at}, {"delivery", call.delivery}});
  }

  void describe(const count_stock& call) {
    add_call(call, {{"on_hand", call.on_hand}, {"as_of", call.as_of}});
  }

  void describe(const set_policy& call) {
    add_call(call, {{"safety", call.safety},
                    {"priority", call.priority},
                    {"quotas", call.quotas},
                    {"buckets", call.buckets},
                    {"low_at", call.low_at}});
  }

  void describe(const stock_signal& signal) {
    add({{"sku", signal.sku},
         {"warehouse", signal.warehouse},
         {"available", signal.available},
         {"shortfall", signal.shortfall}});
  }

  void describe(const event& change) {
    add({{"specversion", "1.0"},
         {"id", change.mark},
         {"source", "/holdfast"},
         {"type", type_of(change)},
         {"subject", subject_of(change)},
         {"time", change.at},
         {"datacontenttype", "application/json"},
         {"cause", cause_names.text_of(change.why)}});
    if (change.key) add({{"keyname", change.key}});
    out_.key("data");
    out_.object([&] {
      describe(change.subject);
      if (change.why == cause::count) add({{"delta", change.delta}});
    });
  }

  json_writer out_;
};

}  // namespace

std::string to_json(const answer& reply) {
  return json_form::of(reply);
}

std::string to_json(const problem& refused, int status) {
  return json_form::of(refused, json_form::member{"status", status});
}

std::string to_cloud_event(const event& change) {
  return json_form::of(change);
}

}  // namespace holdfast
