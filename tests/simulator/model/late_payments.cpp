#include "simulator/model/grants.hpp"
#include "simulator/model/rules.hpp"
#include "simulator/promise.hpp"

namespace holdfast::testing::model {
namespace {

/// Whether `refund_due` is also wrong while an overdue hold has the units. A coordinator waits only for the
/// overdue holds of its own node, so a cluster does not keep this promise.
constexpr bool judges_overdue_holds = false;

ruling rule_on_retaking(const situation& at, const booking& hold) {
  return rule_on_grant(at, hold, hold.lapsed, grant_kind::late_payment, [&](draft& change) {
    booking paid = hold;
    paid.state = hold_state::paid;
    paid.expires_at.reset();
    paid.lines.clear();
    grant_whole(at, change, std::move(paid), hold.lapsed, grant_kind::late_payment);
  });
}

/// Whether it could be refused if every hold that was due before the payment was sent had expired.
bool may_be_refused_after_expiries(const situation& at, const booking& hold) {
  draft swept{at.before};
  for (const auto& [id, other] : at.before.reservations) {
    if (other->is_due_by(at.under_way.earliest)) expire(swept, *other);
  }
  return !rule_on_retaking({swept.after, at.now, at.under_way, at.scope}, hold).refusals.empty();
}

}  // namespace

ruling rule_on_late_payment(const situation& at, const booking& hold) {
  return changing([&](draft& change) {
    const ruling retaking = rule_on_retaking(at, hold);
    if (!change.chosen.is_refund_due) {
      promise(retaking.change != nullptr, "oversold: {} was paid late, against the stock or a cap", hold.id);
      return retaking.change(change);
    }
    promise(!retaking.refusals.empty(), "wrong refund: the units for {} were free", hold.id);
    const bool was_unavoidable = may_be_refused_after_expiries(at, hold);
    promise(was_unavoidable || !judges_overdue_holds, "wrong refund: overdue holds had the units for {}",
            hold.id);
    booking refunded = hold;
    refunded.state = hold_state::refund_due;
    change.store(std::move(refunded));
  });
}

}  // namespace holdfast::testing::model
