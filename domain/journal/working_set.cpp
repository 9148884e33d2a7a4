#include "holdfast/domain/journal/working_set.hpp"

#include <algorithm>

#include <boost/unordered/unordered_flat_set.hpp>

#include "holdfast/base/overloaded.hpp"

namespace holdfast {

void working_set::note(const batch_entry& each, cause why, const sku_name& sku,
                       const warehouse_name& warehouse, account source, account target, units quantity) {
  if (quantity == 0) return;
  const bool is_first = journal.empty() || journal.back().origin != &each;
  journal.push_back({&each, is_first, quantity, texts.emplace_back(sku.text()),
                     texts.emplace_back(warehouse.text()), source, target, why});
}

void working_set::note_unless_moved(const batch_entry& each, cause why, const sku_name& sku) {
  if (!journal.empty() && journal.back().origin == &each) return;
  journal.push_back(
      {.origin = &each, .stores_subject = true, .sku = texts.emplace_back(sku.text()), .why = why});
}

std::optional<problem> working_set::check_room(const sku_name& sku, const warehouse_name& warehouse) const {
  const open_sku* found = skus.find(sku);
  return found != nullptr ? found->stock().check_room(warehouse) : std::nullopt;
}

batch_needs needs_of(std::span<batch_entry* const> entries) {
  batch_needs needs;
  boost::unordered_flat_set<std::string_view> named;
  const auto need = [&](const sku_name& sku) {
    // Most of a flash sale's batch names one SKU.
    if (!needs.skus.empty() && needs.skus.back() == sku) return;
    if (named.insert(sku.text()).second) needs.skus.push_back(sku);
  };
  for (batch_entry* entry : entries) {
    batch_entry& each = *entry;
    if (std::holds_alternative<change::confirm>(each.action)) continue;
    const auto* hold = std::get_if<reservation>(&each.subject);
    bool has_customer = hold != nullptr && hold->customer;
    std::visit(overloaded{[&](change::take& take) {
                            for (const sku_request& part : take.requests) need(part.sku);
                            has_customer = has_customer || take.draft.customer;
                          },
                          [&](change::count& count) {
                            need(count.call.sku);
                            needs.counts.push_back(&count);
                          },
                          [&](put_sale& /*change*/) { needs.sale_changes.push_back(&each); },
                          [&](delete_sale& /*change*/) { needs.sale_changes.push_back(&each); },
                          [&](auto& other) {
                            if constexpr (requires { other.sku; }) need(other.sku);
                          }},
               each.action);
    if (has_customer) needs.with_customer.push_back(&each);
    if (hold == nullptr) continue;
    for (const reservation_line& line : hold->lines) need(line.sku);
  }
  return needs;
}

void open_allowances(working_set& open, std::span<batch_entry* const> entries) {
  for (const batch_entry* each : entries) {
    if (const auto* take = std::get_if<change::take>(&each->action);
        take != nullptr && take->draft.customer) {
      for (const sku_request& part : take->requests) {
        const open_sku* found = open.skus.find(part.sku);
        if (found == nullptr) continue;
        for (const sale& rules : found->stock().sales) {
          if (rules.governs(take->draft.channel)) open.allowances[{rules.serial, *take->draft.customer}];
        }
      }
    }
    const auto* hold = std::get_if<reservation>(&each->subject);
    if (hold == nullptr) continue;
    for (const sale_charge& charge : hold->charges) open.allowances[{charge.serial, hold->customer.value()}];
  }
}

}  // namespace holdfast
