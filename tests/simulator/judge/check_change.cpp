#include "simulator/judge/check_change.hpp"

#include "holdfast/base/overloaded.hpp"
#include "simulator/model/rules.hpp"
#include "simulator/model/sales.hpp"
#include "simulator/promise.hpp"

namespace holdfast::testing {
namespace {

model::choices choices_in(const journal_change& change) {
  model::choices chosen;
  const auto* hold = std::get_if<reservation>(&change.told.subject);
  if (hold == nullptr) return chosen;
  chosen.deadline = hold->expires_at;
  chosen.is_refund_due = hold->state == hold_state::refund_due;
  for (const movement& each : change.movements) {
    if (each.source == account::free) chosen.taken[{each.sku, each.warehouse}] += each.quantity;
  }
  return chosen;
}

void compare_reservation(model::draft& made, const reservation& stored) {
  model::booking hold = *made.after.find(stored.id);
  hold.order_lines_as(stored);
  promise(hold.is_shown_by(stored),
          "wrong change: {} is {} in the ledger, and unlike the model's, which is {}", stored.id,
          to_text(stored.state), to_text(hold.state));
  made.store(std::move(hold));
}

void compare_result(model::draft& made, const journal_change& change) {
  std::visit(overloaded{[&](const reservation& stored) { compare_reservation(made, stored); },
                        [](const stock_signal& /*signal*/) {},
                        [&](const auto& call) {
                          promise(*made.after.stock_calls.at({call.sku, call.id}) == model::stock_call{call},
                                  "wrong change: the ledger has another call under {}", call.id);
                        }},
             change.told.subject);

  const auto* hold = std::get_if<reservation>(&change.told.subject);
  model::movement_sums stored;
  units arrived = 0;
  for (const movement& each : change.movements) {
    promise(each.reservation == (hold != nullptr ? std::optional{hold->id} : std::nullopt),
            "wrong change: the movement at {} names another reservation", each.entry);
    stored[{each.sku, each.warehouse, each.source, each.target}] += each.quantity;
    arrived += each.source == account::outside ? each.quantity : -each.quantity;
  }
  promise(change.told.why != cause::count || change.told.delta == arrived,
          "wrong change: the count at {} tells of another delta than it made", change.told.mark.entry);
  promise(stored == made.moved, "wrong change: the entry at {} moved other units than it should",
          change.told.mark.entry);
}

void compare_result(model::draft& made, const sale_change& change) {
  const auto found = made.after.sales.find(change.name);
  promise(found == made.after.sales.end()
              ? !change.rules
              : change.rules && model::have_same_terms(found->second.rules, *change.rules),
          "wrong change: the ledger has other rules for the sale {}", change.name);
}

std::optional<key_name> key_name_of(const attempt& author) {
  return author.wishes.by ? std::optional{author.wishes.by->name} : std::nullopt;
}

}  // namespace

std::optional<model::shop> replay_request(std::span<const model::shop* const> commit_so_far,
                                          const ledger_change& change, const attempt& author,
                                          const clock_reading& clock) {
  const model::shop& before = *commit_so_far.back();
  const auto* journalled = std::get_if<journal_change>(&change);
  if (journalled != nullptr && journalled->told.key != key_name_of(author)) return std::nullopt;
  const model::situation at{before, journalled != nullptr ? journalled->told.at : clock.now,
                            clock.since(author.sent_at), author.scope()};
  const model::ruling verdict = model::rule_on(at, author.request);
  if (!verdict.change) {
    if (verdict.refusals.empty()) return std::nullopt;
    throw broken_promise{
        fmt::format("not refused: it should have got {}", to_text(verdict.refusals.front()))};
  }
  promise(at.under_way.contains(at.now), "wrong time: the change is dated outside its request");

  model::draft made{before, journalled != nullptr ? choices_in(*journalled) : model::choices{},
                    commit_so_far};
  verdict.change(made);
  std::visit([&](const auto& each) { compare_result(made, each); }, change);
  promise(journalled == nullptr || model::is_cause_for(before, author.request, journalled->told),
          "wrong change: its event has another cause");
  return std::move(made.after);
}

model::shop replay_expiry(const model::shop& before, const journal_change& change,
                          const clock_reading& clock) {
  const reservation_id& id = std::get<reservation>(change.told.subject).id;
  const model::booking* hold = before.find(id);
  promise(hold != nullptr && hold->has_deadline(), "twice: {} expired, but had no deadline", id);
  promise(hold->is_due_by(clock.now + clock.lead), "early: {} expired before its deadline", id);
  promise(!change.told.key, "wrong change: the expiry of {} names a key", id);
  model::draft made{before};
  model::expire(made, *hold);
  compare_result(made, change);
  return std::move(made.after);
}

}  // namespace holdfast::testing
