#include "support/paper_shop.hpp"

#include "holdfast/base/ensure.hpp"
#include "holdfast/domain/commands/validation.hpp"
#include "holdfast/domain/journal/posting.hpp"
#include "holdfast/domain/reservations/lifecycle.hpp"

namespace holdfast::testing {

answer paper_shop::operator()(command request) {
  if (auto refused = normalise(request)) return *refused;
  record& stored = records[key_digest_of(request).value()];
  for (;;) {
    batch_entry work{stored, decide(request, stored, now, {})};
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
  working_set open{.now = now, .priorities = priorities, .allowances = allowances_};
  for (const auto& [sku, stock] : skus) open.skus.add({stock, priorities, now});
  const std::array batch{&work};
  open_allowances(open, batch);

  if (auto* take = std::get_if<change::take>(&work.action)) {
    for (sku_request& part : take->requests) {
      if (!open.skus.contains(part.sku)) continue;
      const open_sku& sku = open.skus.at(part.sku);
      pool_units unsold = sku.unsold();
      part.granted = {sku.stock().epoch, allocate(sku.layout(), unsold, part.wanted).value_or(portions{})};
    }
  }
  // A count then finds the whole past among the moves of its own commit.
  open.physical = physical_;
  post(open, batch);
  physical_ = open.physical;

  for (const open_sku& changed : open.skus.all()) skus[changed.stock().sku] = changed.stock();
  allowances_ = open.allowances;
  journal_length += open.journal.size();
  for (const journal_row& row : open.journal) {
    if (row.quantity != 0) moved[{row.sku, row.warehouse}].move(row.source, row.target, row.quantity);
  }
}

void paper_shop::add_sale(sale rules) {
  rules.serial = sale_serial{++sales_};
  skus.at(rules.sku).sales.push_back(rules);
}

stock_figures paper_shop::stock(const sku_name& sku, const std::optional<channel_name>& channel) const {
  return report_on(open_sku{skus.at(sku), priorities, now}.stock(), priorities, {}, channel).total;
}

}  // namespace holdfast::testing
