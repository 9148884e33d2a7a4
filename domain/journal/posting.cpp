#include "holdfast/domain/journal/posting.hpp"

#include <algorithm>

#include "holdfast/base/overloaded.hpp"
#include "holdfast/domain/reservations/removals.hpp"
#include "holdfast/domain/reservations/taking.hpp"
#include "holdfast/domain/stock/stock_calls.hpp"

namespace holdfast {
namespace {

void post_step(working_set& open, batch_entry& each, const change::step& step) {
  auto& hold = std::get<reservation>(each.subject);
  const account source = account_of(hold.state);
  const account target = account_of(step.to);
  for (const reservation_line& line : hold.lines) {
    if (line.held == 0 || source == target) continue;
    open.skus.at(line.sku)
        .change(line.warehouse, open_sku::extent::held_units)
        .level.move(source, target, line.held);
    open.note(each, step.why, line.sku, line.warehouse, source, target, line.held);
  }
  open.note_unless_moved(each, step.why);
  hold.state = step.to;
  hold.expires_at = step.expires_at;
  each.outcome = verdict::changed;
}

void post_other(working_set& open, batch_entry& each) {
  std::visit(overloaded{[&](const change::step& step) { post_step(open, each, step); },
                        [&](const change::removal& cut) { post_removal(open, each, cut); },
                        [&](const change::early_cancel& early) {
                          each.subject = reservation{
                              .id = early.id, .state = hold_state::cancelled, .channel = early.channel};
                          each.outcome = verdict::changed;
                          open.note_unless_moved(each, cause::early_cancel);
                        },
                        [&](const auto& other) {
                          // The rest are posted elsewhere.
                          if constexpr (requires { post_stock_call(open, each, other); })
                            post_stock_call(open, each, other);
                        }},
             each.action);
}

}  // namespace

void post(working_set& open, std::span<batch_entry* const> entries) {
  std::vector<batch_entry*> unfilled;
  std::vector<batch_entry*> others;
  open.journal.reserve(entries.size());
  for (batch_entry* entry : entries) {
    batch_entry& each = *entry;
    each.outcome = verdict::answered;
    if (!std::holds_alternative<change::take>(each.action)) {
      others.push_back(&each);
    } else if (!take_granted(open, each)) {
      unfilled.push_back(&each);
    }
  }
  std::erase_if(unfilled, [&](batch_entry* each) { return judge_unfilled(open, *each); });
  for (batch_entry* each : others) post_other(open, *each);
  for (batch_entry* each : unfilled) take_by_force(open, *each);
  for (const open_sku& sku : open.skus.all()) sku.find_signals(open.signals);
  std::ranges::stable_sort(open.signals, {},
                           [](const signal_row& row) -> const sku_name& { return row.signal.sku; });
}

}  // namespace holdfast
