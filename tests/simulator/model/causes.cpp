#include "holdfast/base/overloaded.hpp"
#include "simulator/model/rules.hpp"

namespace holdfast::testing::model {

bool is_cause_for(const shop& before, const command& request, const event& told) {
  const cause why = told.why;
  const auto has_expired = [&](const reservation_id& id) {
    return before.find(id)->state == hold_state::expired;
  };
  return std::visit(
      overloaded{
          [&](const reserve& made) {
            if (std::get<reservation>(told.subject).state == hold_state::waiting) return why == cause::wait;
            return why == (made.already_sold ? cause::already_sold : cause::reserve);
          },
          [&](const put_cart& made) {
            const booking* earlier = before.find(made.id);
            if (earlier == nullptr) return why == cause::reserve;
            return why == (earlier->state == hold_state::cart ? cause::edit : cause::reopen);
          },
          [&](const unship& /*step*/) { return why == cause::unship || why == cause::counted_unship; },
          [&](const order& /*step*/) { return why == cause::order; },
          [&](const pay& step) {
            if (!has_expired(step.id)) return why == cause::pay;
            const bool is_paid = std::get<reservation>(told.subject).state == hold_state::paid;
            return why == (is_paid ? cause::late_pay : cause::refund_due);
          },
          [&](const ship& step) { return why == cause::ship || (step.at && why == cause::counted_ship); },
          [&](const cancel& step) {
            if (before.find(step.id) == nullptr) return why == cause::early_cancel;
            const bool held_nothing =
                has_expired(step.id) || before.find(step.id)->state == hold_state::waiting;
            return why == (step.restock || held_nothing ? cause::cancel : cause::write_off);
          },
          [&](const return_goods& step) { return why == (step.restock ? cause::restock : cause::scrap); },
          [&](const edit& /*step*/) { return why == cause::edit; },
          [&](const extend& /*step*/) { return why == cause::extend; },
          [&](const adjust& /*call*/) { return why == cause::adjust; },
          [&](const count_stock& /*call*/) { return why == cause::count; },
          [&](const transfer_stock& /*call*/) { return why == cause::transfer; },
          [&](const move_quota& /*call*/) { return why == cause::quota_move; },
          [&](const set_policy& /*call*/) { return why == cause::policy; },
          [&](const set_delivery& /*call*/) { return why == cause::delivery; },
          [&](const auto& /*definition*/) {
            return why ==
                   (is_any_of<put_warehouse, put_kit, put_sale>(request) ? cause::define : cause::undefine);
          }},
      request);
}

}  // namespace holdfast::testing::model
