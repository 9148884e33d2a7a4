#include "simulator/model/grants.hpp"
#include "simulator/model/rules.hpp"
#include "simulator/promise.hpp"

namespace holdfast::testing::model {
namespace {

ruling rule_on_retaking(const situation& at, const booking& hold) {
  return rule_on_grant(at, hold, hold.lapsed, grant_kind::late_payment, [&](draft& change) {
    booking paid = hold;
    paid.state = hold_state::paid;
    paid.expires_at.reset();
    const auto leading = std::ranges::find_if(hold.lines, [&](const booking_line& line) {
      return hold.lapsed.contains({line.sku, std::nullopt});
    });
    if (leading != hold.lines.end()) paid.leading_sku = leading->sku;
    paid.lines.clear();
    grant_whole(at, change, std::move(paid), hold.lapsed, grant_kind::late_payment);
  });
}

/// As it would be if every hold that was due before the payment was sent had expired.
shop without_overdue_holds(const situation& at, const shop& state) {
  draft swept{state, at.now};
  for (const auto& [id, hold] : state.reservations) {
    if (hold->is_due_by(at.under_way.earliest)) expire(swept, *hold);
  }
  return std::move(swept.after);
}

/// The payment may have been refused before other changes of its commit, though it is journalled after them.
void check_refund(const situation& at, const draft& change, const booking& hold) {
  const auto may_refuse = [&](const shop& state) {
    return !rule_on_retaking({state, at.now, at.under_way, at.scope}, hold).refusals.empty();
  };
  promise(std::ranges::any_of(change.commit_so_far, [&](const shop* state) { return may_refuse(*state); }),
          "wrong refund: the units for {} were free", hold.id);
  const bool was_unavoidable = std::ranges::any_of(
      change.commit_so_far, [&](const shop* state) { return may_refuse(without_overdue_holds(at, *state)); });
  promise(was_unavoidable, "wrong refund: overdue holds had the units for {}", hold.id);
}

}  // namespace

ruling rule_on_late_payment(const situation& at, const booking& hold) {
  return changing([&](draft& change) {
    const bool has_had_units = hold.lapsed_from != hold_state::waiting;
    if (has_had_units && change.chosen.state != hold_state::refund_due) {
      const ruling retaking = rule_on_retaking(at, hold);
      promise(retaking.change != nullptr, "oversold: {} was paid late, against a cap", hold.id);
      return retaking.change(change);
    }
    if (has_had_units) check_refund(at, change, hold);
    booking refunded = hold;
    refunded.state = hold_state::refund_due;
    change.store(std::move(refunded));
  });
}

}  // namespace holdfast::testing::model
