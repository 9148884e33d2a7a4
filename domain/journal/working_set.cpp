#include "holdfast/domain/journal/working_set.hpp"

#include <algorithm>

namespace holdfast {

void working_set::note(batch_entry& each, cause why, const sku_name& sku, const warehouse_name& warehouse,
                       account source, account target, units quantity, std::optional<instant> happened_at) {
  if (quantity != 0) journal.push_back({&each, why, source, target, quantity, sku, warehouse, happened_at});
}

void working_set::note_physical(batch_entry& each, cause why, const sku_name& sku, warehouse_stock& local,
                                account source, account target, units quantity,
                                std::optional<instant> happened_at) {
  if (quantity == 0) return;
  journal.push_back({&each, why, source, target, quantity, sku, local.warehouse, happened_at});
  if (why != cause::count) local.moved_at = std::max(local.moved_at, happened_at.value_or(now));
}

void working_set::note_unless_moved(batch_entry& each, cause why, const sku_name& sku) {
  if (journal.empty() || journal.back().origin != &each)
    journal.push_back({.origin = &each, .why = why, .sku = sku});
}

units working_set::moved_after(const count_stock& call) const {
  const open_sku* counted = skus.find(call.sku);
  const warehouse_stock* local = counted != nullptr ? counted->find(call.warehouse) : nullptr;
  if (local == nullptr || !call.as_of || *call.as_of >= local->moved_at) return 0;
  units sum = 0;
  for (const journal_row& row : journal) {
    if (row.happened_at.value_or(now) > *call.as_of && row.sku == call.sku && row.warehouse == call.warehouse)
      sum += physical_gain(row);
  }
  return sum;
}

std::optional<problem> working_set::check_past(const std::optional<instant>& at) const {
  if (at <= now + clock_lead_max) return closed.check_open("at", at);
  return refusal(problem_code::invalid, "at is in the future: it is {} now", format_time(now));
}

std::vector<allowance_key> allowances_of(const batch_entry& each, const sale_book& sales) {
  std::vector<allowance_key> keys;
  if (std::holds_alternative<change::confirm>(each.action)) return keys;
  const auto* hold = std::get_if<reservation>(&each.subject);
  if (const auto* take = std::get_if<change::take>(&each.action); take != nullptr && take->draft.customer) {
    const auto add = [&](const sku_name& sku) {
      for (const sale_ptr& rules : sales.of(sku)) {
        if (rules->governs(take->draft.channel)) keys.emplace_back(rules->serial, *take->draft.customer);
      }
    };
    for (const sku_request& part : take->requests) add(part.sku);
    if (take->exchange && hold->customer != take->draft.customer) {
      for (const reservation_line& line : hold->lines) add(line.sku);
    }
  }
  if (hold != nullptr) {
    for (const sale_charge& charge : hold->charges) keys.emplace_back(charge.serial, hold->customer.value());
  }
  return keys;
}

}  // namespace holdfast
