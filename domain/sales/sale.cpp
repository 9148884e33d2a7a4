#include "holdfast/domain/sales/sale.hpp"

#include <algorithm>

namespace holdfast {
namespace {

template <class Visit>
void for_each_window(const sale& rules, Visit visit) {
  if (rules.windows.empty()) visit(sale_window{rules.opens_at, rules.closes_at});
  std::ranges::for_each(rules.windows, visit);
}

std::string goods_of(const sale& rules) {
  const std::span skus = rules.all_skus();
  return skus.size() == 1 ? fmt::format("'{}'", skus.front()) : fmt::format("{} SKUs", skus.size());
}

}  // namespace

std::optional<instant> sale::next_open(instant time) const {
  std::optional<instant> first;
  for_each_window(*this, [&](const sale_window& each) {
    if (each.closes_at && *each.closes_at <= time) return;
    first = std::min(std::max(time, each.opens_at.value_or(time)), first.value_or(instant::max()));
  });
  return first;
}

bool sale::turns_between(instant from, instant until) const {
  bool turns = false;
  for_each_window(*this, [&](const sale_window& each) {
    for (const std::optional<instant>& time : {each.opens_at, each.closes_at})
      turns = turns || (time > from && time <= until);
  });
  return turns;
}

std::optional<problem> check_entry(const sale& rules, const std::optional<customer_id>& customer,
                                   instant now) {
  if (rules.per_customer && !customer) {
    return refusal(problem_code::invalid, "customer is required: the sale '{}' limits {} per customer",
                   rules.name, goods_of(rules));
  }
  const std::optional<instant> opening = rules.next_open(now);
  if (opening == now) return std::nullopt;
  if (opening) {
    return refusal(problem_code::sale_not_open, "the sale '{}' of {} opens at {}", rules.name,
                   goods_of(rules), format_time(*opening));
  }
  instant end;
  for_each_window(rules, [&](const sale_window& each) { end = std::max(end, each.closes_at.value()); });
  return refusal(problem_code::sale_closed, "the sale '{}' of {} closed at {}", rules.name, goods_of(rules),
                 format_time(end));
}

std::optional<problem> check_cap(const sale& rules, units taken, units wanted) {
  if (!rules.per_customer || taken + wanted <= *rules.per_customer) return std::nullopt;
  return refusal(problem_code::limit_reached,
                 "the sale '{}' of {} has a limit of {} per customer; this one has {} and asks for {}",
                 rules.name, goods_of(rules), *rules.per_customer, taken, wanted);
}

}  // namespace holdfast
