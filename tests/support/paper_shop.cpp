#include "support/paper_shop.hpp"

#include "holdfast/base/ensure.hpp"
#include "holdfast/domain/commands/validation.hpp"
#include "holdfast/domain/journal/posting.hpp"
#include "holdfast/domain/reservations/lifecycle.hpp"
#include "holdfast/domain/stock/stock_reads.hpp"

namespace holdfast::testing {

answer paper_shop::operator()(command request) {
  if (auto refused = normalise(request)) return *refused;
  record& stored = records[key_digest_of(request).value()];
  for (;;) {
    const kit_map no_kits;
    kit_beliefs kits{no_kits};
    batch_entry work{stored, decide(request, stored, {now, {}, nullptr, kits})};
    if (const auto* known = std::get_if<change::confirm>(&work.action)) {
      return known->refusal ? answer{*known->refusal} : receipt{std::get<reservation>(stored)};
    }
    commit(work);
    stored = work.subject;
    if (work.reply) return *work.reply;
    ensure(work.outcome == verdict::changed, "a grant from the rows themselves is never stale");
  }
}

void paper_shop::commit(batch_entry& work) {
  working_set open{now, priorities, books_, epoch{++last_epoch_}};
  for_each_sku(work, [&](const sku_name& sku) {
    if (!open.skus.is_open(sku)) open.open(skus.try_emplace(sku, sku_stock{sku}).first->second, queues_[sku]);
  });
  for (const allowance_key& key : allowances_of(work, books_.sales))
    open.allowances[key] = {allowances_[key]};
  if (auto* count = std::get_if<change::count>(&work.action)) count->moved_since = moved_after(count->call);
  if (auto* take = std::get_if<change::take>(&work.action)) {
    for (sku_request& part : take->requests) {
      if (!open.skus.contains(part.sku)) continue;
      open_sku& sku = open.skus.at(part.sku);
      pool_units unsold = sku.unsold();
      part.granted = {sku.stock().epoch, allocate(sku.layout(), unsold, part.wanted).value_or(portions{})};
    }
  }
  post(open, std::array{&work});
  std::erase_if(skus, [](const auto& entry) { return entry.second.warehouses.empty(); });
  for (const auto& [key, used] : open.allowances) allowances_[key] = used.taken;
  journal_length += open.journal.size();
  for (journal_row row : open.journal) {
    if (row.quantity != 0) moved[{row.sku, row.warehouse}].move(row.source, row.target, row.quantity);
    row.happened_at = row.happened_at.value_or(now);
    history_.push_back(row);
  }
}

units paper_shop::moved_after(const count_stock& call) const {
  units sum = 0;
  for (const journal_row& row : history_) {
    if (call.as_of && row.happened_at > call.as_of && row.sku == call.sku && row.warehouse == call.warehouse)
      sum += physical_gain(row);
  }
  return sum;
}

void paper_shop::add_sale(sale rules) {
  rules.serial = books_.sales.serial_for(rules);
  books_.sales.set(rules);
}

stock_figures paper_shop::stock(const sku_name& sku, const std::optional<channel_name>& channel) const {
  return stock_view{priorities, now}.report(skus.at(sku), {}, channel).total;
}

}  // namespace holdfast::testing
