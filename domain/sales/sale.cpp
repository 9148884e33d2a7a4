#include "holdfast/domain/sales/sale.hpp"

namespace holdfast {

std::optional<problem> check_entry(const sale& rules, const std::optional<customer_id>& customer,
                                   instant now) {
  if (rules.per_customer && !customer) {
    return refusal(problem_code::invalid, "customer is required: the sale '{}' limits '{}' per customer",
                   rules.name, rules.sku);
  }
  if (rules.opens_at && now < *rules.opens_at) {
    return refusal(problem_code::sale_not_open, "the sale '{}' of '{}' opens at {}", rules.name, rules.sku,
                   format_time(*rules.opens_at));
  }
  if (rules.closes_at && now >= *rules.closes_at) {
    return refusal(problem_code::sale_closed, "the sale '{}' of '{}' closed at {}", rules.name, rules.sku,
                   format_time(*rules.closes_at));
  }
  return std::nullopt;
}

std::optional<problem> check_cap(const sale& rules, units taken, units wanted) {
  if (!rules.per_customer || taken + wanted <= *rules.per_customer) return std::nullopt;
  return refusal(problem_code::limit_reached,
                 "the sale '{}' allows {} of '{}' per customer; this one has {} and asks for {}", rules.name,
                 *rules.per_customer, rules.sku, taken, wanted);
}

}  // namespace holdfast
