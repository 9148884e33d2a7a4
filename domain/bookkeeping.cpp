#include "holdfast/domain/bookkeeping.hpp"

#include <algorithm>

#include "holdfast/domain/overloaded.hpp"
#include "holdfast/domain/prefetch.hpp"
#include "holdfast/domain/removals.hpp"
#include "holdfast/domain/stock_calls.hpp"
#include "holdfast/domain/taking.hpp"

namespace holdfast {
namespace {

void post_step(books& open, slip& each, const posting::step& step) {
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

void post_other(books& open, slip& each) {
  std::visit(overloaded{[&](const posting::step& step) { post_step(open, each, step); },
                        [&](const posting::removal& cut) { post_removal(open, each, cut); },
                        [&](const posting::forestall& early) {
                          each.subject = reservation{
                              .id = early.id, .state = hold_state::cancelled, .channel = early.channel};
                          each.outcome = verdict::changed;
                          open.note_unless_moved(each, motive::early_cancel);
                        },
                        [&](const auto& other) {
                          // The rest are posted elsewhere.
                          if constexpr (requires { post_stock_call(open, each, other); })
                            post_stock_call(open, each, other);
                        }},
             each.action);
}

}  // namespace

void post(books& open, std::span<slip* const> slips) {
  std::vector<slip*> unfilled;
  std::vector<slip*> others;
  open.journal.reserve(slips.size());
  visit_in_turn(slips, [&](slip& each) {
    each.outcome = verdict::answered;
    if (!std::holds_alternative<posting::take>(each.action)) {
      others.push_back(&each);
    } else if (!take_granted(open, each)) {
      unfilled.push_back(&each);
    }
  });
  std::erase_if(unfilled, [&](slip* each) { return judge_unfilled(open, *each); });
  visit_in_turn<slip>(others, [&](slip& each) { post_other(open, each); });
  for (slip* each : unfilled) take_by_force(open, *each);
  for (const open_sku& sku : open.skus.all()) sku.find_signals(open.signals);
  std::ranges::stable_sort(open.signals, {},
                           [](const signal_row& row) -> const sku_name& { return row.signal.sku; });
}

}  // namespace holdfast
