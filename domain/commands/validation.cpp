#include "holdfast/domain/commands/validation.hpp"

#include <algorithm>
#include <numeric>
#include <tuple>

#include <boost/locale/utf.hpp>

namespace holdfast {
namespace {

std::optional<std::string> fault_in_text(std::string_view text, std::size_t bytes_max) {
  namespace utf = boost::locale::utf;
  if (text.size() > bytes_max) return fmt::format("has {} bytes; the limit is {}", text.size(), bytes_max);
  for (const auto* cursor = text.begin(); cursor != text.end();) {
    if (*cursor >= ' ' && *cursor <= '~') {
      ++cursor;
      continue;
    }
    const utf::code_point point = utf::utf_traits<char>::decode(cursor, text.end());
    if (point == utf::illegal || point == utf::incomplete) return "is not UTF-8";
    if (point < 0x20 || (point >= 0x7f && point <= 0x9f)) {
      return fmt::format("has the control character U+{:04X}", point);
    }
  }
  return std::nullopt;
}

/// Sums and groups lines, keeping the order in which the SKUs first appear.
void sum_lines(std::vector<request_line>& lines) {
  if (lines.size() < 2) return;
  std::vector<std::size_t> sorted(lines.size());
  std::iota(sorted.begin(), sorted.end(), 0);
  std::ranges::stable_sort(sorted, {}, [&](std::size_t at) -> const sku_name& { return lines[at].sku; });

  std::vector<std::size_t> first_of_sku(lines.size());
  for (std::size_t rank = 0; rank < sorted.size(); ++rank) {
    const bool continues = rank > 0 && lines[sorted[rank]].sku == lines[sorted[rank - 1]].sku;
    first_of_sku[sorted[rank]] = continues ? first_of_sku[sorted[rank - 1]] : sorted[rank];
  }
  std::ranges::sort(sorted, {},
                    [&](std::size_t at) { return std::tie(first_of_sku[at], lines[at].warehouse); });

  std::vector<request_line> summed;
  for (const std::size_t at : sorted) {
    request_line& line = lines[at];
    if (!summed.empty() && summed.back().sku == line.sku && summed.back().warehouse == line.warehouse) {
      summed.back().quantity += line.quantity;
    } else {
      summed.push_back(std::move(line));
    }
  }
  lines = std::move(summed);
}

/// Visits a command and keeps the first thing that is wrong with it.
class validator {
public:
  std::optional<problem> verdict() && { return std::move(first_); }

  void operator()(reserve& request) {
    check("id", request.id);
    check("channel", request.channel);
    check("customer", request.customer);
    check_ttl(request.ttl);
    if (request.state > hold_state::paid) refuse("state must be cart, ordered or paid");
    if (request.already_sold && request.state != hold_state::paid)
      refuse("already_sold needs the state paid");
    check_lines(request.lines);
  }

  void operator()(const order& request) {
    check("id", request.id);
    check_ttl(request.ttl);
  }

  void operator()(const pay& request) { check("id", request.id); }
  void operator()(ship& request) { check_step(request.id, request.part ? &*request.part : nullptr); }
  void operator()(cancel& request) { check_step(request.id, request.part ? &*request.part : nullptr); }
  void operator()(edit& request) { check_step(request.id, &request.wanted); }

  void operator()(return_goods& request) {
    check("warehouse", request.warehouse);
    check_step(request.id, &request.part);
  }

  void operator()(const extend& request) {
    check("id", request.id);
    check_ttl(request.ttl);
  }

  void operator()(const read_reservation& request) { check("id", request.id); }

  void operator()(const adjust& request) {
    check_stock_call(request);
    check_range("delta", request.delta, -quantity_max, quantity_max);
    if (request.delta == 0) refuse("delta must not be 0");
    if (!request.reason) return;
    if (const auto fault = fault_in_text(*request.reason, reason_bytes_max)) refuse("reason {}", *fault);
  }

  void operator()(const count_stock& request) {
    check_stock_call(request);
    check_range("on_hand", request.on_hand, 0, quantity_max);
  }

  /// Each count is checked by itself.
  void operator()(const count_batch& request) {
    check_count("counts", request.counts.size(), lines_per_request_max);
  }

  void operator()(const transfer_stock& request) { check_move(request); }

  void operator()(const move_quota& request) {
    check("warehouse", request.warehouse);
    check_move(request);
  }

  void operator()(set_policy& request) {
    check_stock_call(request);
    check_range("safety", request.safety.value_or(0), 0, quantity_max);
    check_range("priority", request.priority.value_or(0), -quantity_max, quantity_max);
    check_range("buckets", request.buckets.value_or(0), 0, buckets_per_sku_max);
    if (request.quotas) check_quotas(*request.quotas);
  }

  void operator()(const put_sale& request) {
    const sale& rules = request.rules;
    check("the sale's name", rules.name);
    check("sku", rules.sku);
    check("channel", rules.channel);
    check_range("per_customer", rules.per_customer.value_or(1), 1, quantity_max);
    if (rules.opens_at && rules.closes_at && *rules.closes_at <= *rules.opens_at) {
      refuse("closes_at must be after opens_at");
    }
  }

  void operator()(const delete_sale& request) { check("the sale's name", request.name); }
  void operator()(const read_sale& request) { check("the sale's name", request.name); }

  void operator()(const read_stock& request) {
    check("sku", request.sku);
    check("warehouse", request.warehouse);
    check("channel", request.channel);
  }

  void operator()(list_stock& request) {
    check_count("SKUs", request.skus.size(), page_size_max);
    for (const sku_name& sku : request.skus) check("sku", sku);
    check("warehouse", request.warehouse);
    check("channel", request.channel);
    check("after", request.after);
    check("search", request.search);
    if (request.search && !request.skus.empty()) refuse("give either sku or search");
    check_page_size(request.limit);
    std::ranges::sort(request.skus);
    request.skus.erase(std::unique(request.skus.begin(), request.skus.end()), request.skus.end());
  }

  void operator()(list_movements& request) {
    check("sku", request.sku);
    check("reservation", request.reservation);
    check_page(request.after, request.limit);
  }

  void operator()(list_reservations& request) {
    check("sku", request.sku);
    check("customer", request.customer);
    check_page(request.after, request.limit);
  }

  void operator()(list_holders& request) {
    check("sku", request.sku);
    check_page(request.before, request.limit);
  }

  void operator()(read_history& request) {
    check("sku", request.sku);
    check_page(request.before, request.limit);
  }

  void operator()(list_shortfalls& request) {
    check("after", request.after);
    check_page_size(request.limit);
  }

  void operator()(const read_policies& request) { check("sku", request.sku); }
  void operator()(const read_activity& request) { check("sku", request.sku); }

  void operator()(list_events& request) {
    check_page(request.after.value_or(bookmark{}), request.limit);
    request.wait = std::clamp(request.wait, millis{}, event_wait_max);
  }

  void operator()(list_subscribers /*request*/) {}
  void operator()(read_metrics /*request*/) {}
  void operator()(reconcile /*request*/) {}
  void operator()(read_reconciliation /*request*/) {}
  void operator()(read_status /*request*/) {}

private:
  template <class... Arguments>
  void refuse(fmt::format_string<Arguments...> detail, Arguments&&... arguments) {
    if (!first_) first_ = refusal(problem_code::invalid, detail, std::forward<Arguments>(arguments)...);
  }

  template <class Tag>
  void check(std::string_view field, const name<Tag>& value) {
    if (const auto fault = fault_in_name(value.text())) refuse("{} {}", field, *fault);
  }

  template <class Tag>
  void check(std::string_view field, const std::optional<name<Tag>>& value) {
    if (value) check(field, *value);
  }

  void check_range(std::string_view field, std::int64_t value, std::int64_t least, std::int64_t most) {
    if (value < least || value > most) refuse("{} must be from {} to {}, not {}", field, least, most, value);
  }

  void check_count(std::string_view things, std::size_t count, std::size_t most) {
    if (count <= most || first_) return;
    first_ = refusal(problem_code::too_large, "the request has {} {}; the limit is {}", count, things, most);
  }

  void check_ttl(const std::optional<millis>& ttl) {
    if (ttl) check_range("ttl_ms", ttl->count(), 1, ttl_max.count());
  }

  /// A larger page is cut short rather than refused: its `next` leads to the rest.
  void check_page_size(std::size_t& limit) {
    if (limit == 0) refuse("limit must be at least 1");
    limit = std::min(limit, page_size_max);
  }

  void check_page(const bookmark& cursor, std::size_t& limit) {
    check_range("the cursor", cursor.entry, 0, std::numeric_limits<position>::max() / 2);
    check_page_size(limit);
  }

  void check_step(const reservation_id& id, step_lines* part) {
    check("id", id);
    if (part == nullptr) return;
    check("the step's id", part->id);
    check_lines(part->lines);
  }

  void check_move(const auto& request) {
    check("id", request.id);
    check("sku", request.sku);
    check("from", request.from);
    check("to", request.to);
    check_range("quantity", request.quantity, 1, quantity_max);
    if (request.from == request.to) refuse("from and to must differ");
  }

  void check_stock_call(const auto& request) {
    check("id", request.id);
    check("sku", request.sku);
    check("warehouse", request.warehouse);
  }

  void check_lines(std::vector<request_line>& lines) {
    if (lines.empty()) refuse("lines must have at least one line");
    check_count("lines", lines.size(), lines_per_request_max);
    if (first_) return;
    for (std::size_t number = 0; number < lines.size(); ++number) {
      check("sku", lines[number].sku);
      check("warehouse", lines[number].warehouse);
      check_range("quantity", lines[number].quantity, 1, quantity_max);
      if (first_) {
        first_->detail.insert(0, fmt::format("lines[{}].", number));
        return;
      }
    }
    sum_lines(lines);
    for (const request_line& line : lines) {
      if (line.quantity > quantity_max)
        refuse("the lines of '{}' sum to more than {}", line.sku, quantity_max);
    }
  }

  void check_quotas(std::vector<quota>& quotas) {
    check_count("quotas", quotas.size(), quotas_per_stock_max);
    for (const quota& each : quotas) {
      check("a quota's channel", each.channel);
      check_range("a quota's units", each.unsold, 0, quantity_max);
      check_range("a quota's keep", each.keep, 0, quantity_max);
    }
    std::ranges::sort(quotas, {}, &quota::channel);
    const auto twice = std::ranges::adjacent_find(quotas, {}, &quota::channel);
    if (twice != quotas.end()) refuse("the channel '{}' has two quotas", twice->channel);
  }

  std::optional<problem> first_;
};

}  // namespace

std::optional<std::string> fault_in_name(std::string_view text) {
  if (text.empty()) return "must not be empty";
  return fault_in_text(text, name_bytes_max);
}

std::optional<problem> normalise(command& request) {
  validator checks;
  std::visit(checks, request);
  return std::move(checks).verdict();
}

}  // namespace holdfast
