#include "holdfast/config/fields.hpp"

#include <algorithm>
#include <cmath>

#include "holdfast/base/numbers.hpp"
#include "holdfast/base/overloaded.hpp"
#include "holdfast/domain/commands/validation.hpp"
#include "holdfast/domain/limits.hpp"

namespace holdfast {
namespace {

using complaint = std::optional<std::string>;

std::optional<double> as_number(const setting_value& value) {
  return std::visit(overloaded{[](const std::string& text) { return parse_number<double>(text); },
                               [](bool /*flag*/) { return std::optional<double>{}; },
                               [](auto number) { return std::optional{static_cast<double>(number)}; }},
                    value);
}

/// A visitor of a field's target.
struct assignment {
  const setting_field& field;
  const setting_value& value;
  const std::string* text = std::get_if<std::string>(&value);

  complaint operator()(std::string* target) const {
    if (text == nullptr) return "must be text in quotes";
    if (!field.choices.empty() && std::ranges::find(field.choices, *text) == field.choices.end()) {
      return fmt::format("must be one of {}", fmt::join(field.choices, ", "));
    }
    *target = *text;
    return fault_in_name(*text);
  }

  complaint operator()(std::filesystem::path* target) const {
    if (text == nullptr || text->empty()) return "must be a path";
    *target = *text;
    return std::nullopt;
  }

  complaint operator()(endpoint* target) const {
    if (field.may_be_off && text != nullptr && *text == "off") {
      *target = {};
      return std::nullopt;
    }
    const auto parsed = text != nullptr ? parse_endpoint(*text) : std::nullopt;
    if (!parsed)
      return fmt::format("must be HOST:PORT, such as 127.0.0.1:7480{}", field.may_be_off ? ", or off" : "");
    *target = *parsed;
    return std::nullopt;
  }

  complaint operator()(postgres_url* target) const {
    if (text == nullptr || !(text->starts_with("postgresql://") || text->starts_with("postgres://"))) {
      return "must be a URL that starts with postgresql://";
    }
    target->text = *text;
    return std::nullopt;
  }

  complaint operator()(redis_address* target) const {
    if (text != nullptr && text->starts_with("rediss://"))
      return "cannot use TLS; reach Redis through a local tunnel";
    const auto parsed = text != nullptr ? parse_redis_address(*text) : std::nullopt;
    if (!parsed) return "must be redis://HOST:PORT, with any special character in a password percent-encoded";
    *target = *parsed;
    return std::nullopt;
  }

  template <class Value>
  complaint operator()(std::optional<Value>* target) const {
    return (*this)(&target->emplace());
  }

  complaint operator()(double* target) const {
    const auto number = as_number(value);
    if (!number || (*number != 0 && !is_in_range(*number))) {
      return fmt::format("must be 0, or a number from {} to {:.0f}", field.least, field.most);
    }
    *target = *number;
    return std::nullopt;
  }

  template <class Whole>
  complaint operator()(Whole* target) const {
    const auto number = as_number(value);
    if (!number || !is_in_range(*number) || std::trunc(*number) != *number) {
      return fmt::format("must be a whole number from {:.0f} to {:.0f}", field.least, field.most);
    }
    *target = Whole{static_cast<std::int64_t>(*number)};
    return std::nullopt;
  }

  complaint operator()(bool* target) const {
    const auto* flag = std::get_if<bool>(&value);
    if (flag == nullptr && (text == nullptr || (*text != "true" && *text != "false")))
      return "must be true or false";
    *target = flag != nullptr ? *flag : *text == "true";
    return std::nullopt;
  }

  [[nodiscard]] bool is_in_range(double number) const {
    return number >= field.least && number <= field.most;
  }
};

}  // namespace

std::optional<std::string> setting_field::assign(const setting_value& value) const {
  return std::visit(assignment{*this, value}, target);
}

std::vector<setting_field> fields_of(settings& values) {
  constexpr auto ttl_ms = static_cast<double>(ttl_max.count());
  constexpr double day_ms = 86'400'000;
  constexpr double slowest_rate = 0.001;
  constexpr double million = 1'000'000;
  limit_settings& limits = values.limits;
  return {
      {"data", &values.data},
      {"node", &values.node},
      {.name = "http", .target = &values.http, .may_be_off = true},
      {.name = "resp", .target = &values.resp, .may_be_off = true},
      {.name = "log_level",
       .target = &values.log_level,
       .choices = {"debug", "info", "warning", "error", "off"}},
      {.name = "log_format", .target = &values.log_format, .choices = {"text", "json"}},
      {"tls.certificate", &values.tls.certificate},
      {"tls.key", &values.tls.key},
      {"redis", &values.redis},
      {"stream.length", &values.stream_length, 1, 1'000 * million},
      {"ledger", &values.ledger},
      {"cluster", &values.cluster},
      {"peers.silence_ms", &values.peers.silence, 100, day_ms},
      {"peers.advertise", &values.peers.advertise},
      {"peers.ca", &values.peers.ca},
      {"peers.certificate", &values.peers.identity.certificate},
      {"peers.key", &values.peers.identity.key},
      {"holds.cart_ttl_ms", &values.holds.cart_ttl, 1, ttl_ms},
      {"holds.order_ttl_ms", &values.holds.order_ttl, 1, ttl_ms},
      {"limits.wait_ms", &limits.wait, 1, day_ms},
      {"limits.stall_ms", &limits.stall, 1, day_ms},
      {"limits.slow_ms", &limits.slow, 0, day_ms},
      {"limits.queue", &limits.queue, 1, 10 * million},
      {"limits.open_orders_mb", &limits.open_orders_mb, 0, million},
      {"limits.customer_rate", &limits.per_customer.per_second, slowest_rate, 100 * million},
      {"limits.customer_burst", &limits.per_customer.burst, 1, million},
      {"limits.channel_rate", &limits.per_channel.per_second, slowest_rate, 100 * million},
      {"limits.channel_burst", &limits.per_channel.burst, 1, million},
      {"limits.node_rate", &limits.per_node.per_second, slowest_rate, 100 * million},
      {"limits.node_burst", &limits.per_node.burst, 1, million},
      {"limits.connections", &limits.connections, 1, million},
      {"limits.transfer_ms", &limits.transfer, 1, day_ms},
      {"limits.idle_ms", &limits.idle, 1, ttl_ms},
      {"buckets.split_rate", &values.buckets.split_rate, 1, 100 * million},
      {"buckets.most", &values.buckets.most, 1, buckets_per_sku_max},
      {"buckets.eager_skus", &values.buckets.eager_skus, 0, 100 * million},
      {"buckets.cool_ms", &values.buckets.cool, 1, day_ms},
      {"buckets.idle_ms", &values.buckets.idle, 1, ttl_ms},
      {"buckets.resident_skus", &values.buckets.resident_skus, 1, 100 * million},
      {"reconciler.interval_ms", &values.reconciler.interval, 0, ttl_ms},
      {"reconciler.alert_only", &values.reconciler.alert_only},
  };
}

}  // namespace holdfast
