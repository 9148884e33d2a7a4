#pragma once

#include "holdfast/domain/journal/events.hpp"
#include "simulator/model/ruling.hpp"

namespace holdfast::testing::model {

// A ruling may refer to its situation and its command, which must outlive it.

/// Of a query, it says only whether it is refused.
[[nodiscard]] ruling rule_on(const situation& at, const command& request);

/// All that a read of stock names. With none, it is of all.
[[nodiscard]] std::vector<warehouse_name> warehouses_in(const auto& query) {
  std::vector<warehouse_name> names = query.warehouses;
  if (query.warehouse) names.push_back(*query.warehouse);
  return names;
}

// causes.cpp
/// Whether the event of a change that `request` has made gives the right cause.
[[nodiscard]] bool is_cause_for(const shop& before, const command& request, const event& told);

// reservations.cpp
[[nodiscard]] ruling rule_on_reserve(const situation& at, const reserve& request);
[[nodiscard]] ruling rule_on_early_cancel(const situation& at, const reservation_id& id);
[[nodiscard]] ruling rule_on_step(const situation& at, const booking& hold, const order& request);
[[nodiscard]] ruling rule_on_step(const situation& at, const booking& hold, const pay& request);
[[nodiscard]] ruling rule_on_step(const situation& at, const booking& hold, const extend& request);
[[nodiscard]] ruling rule_on_step(const situation& at, const booking& hold, const read_reservation& request);
/// `wrong_state`, unless the reservation waits or has ended unsold.
[[nodiscard]] ruling refused_in_state_of(const booking& hold);
[[nodiscard]] ruling as_a_repeat(const booking& hold);
[[nodiscard]] millis ttl_in(hold_state state, const std::optional<millis>& asked);
/// Takes the ledger's, which must be `ttl` from a time at which the request was under way.
void set_deadline(const situation& at, const draft& change, booking& hold, millis ttl);
/// The units stay held, in the account of the new state.
[[nodiscard]] booking advanced(draft& change, booking hold, hold_state state);

// carts.cpp
[[nodiscard]] ruling rule_on_cart(const situation& at, const put_cart& request);

// waiters.cpp
/// `verdict` is the ruling on a request that does not wait.
[[nodiscard]] ruling with_wait_list(const situation& at, const booking& fresh, ruling verdict);
void leave_wait_list(draft& change, booking& waiter);
/// Throws `broken_promise` unless it was the waiter's turn.
void fill(draft& change, booking waiter);

// late_payments.cpp
[[nodiscard]] ruling rule_on_late_payment(const situation& at, const booking& hold);

// shipments.cpp
[[nodiscard]] ruling rule_on_step(const situation& at, const booking& hold, const ship& request);
[[nodiscard]] ruling rule_on_step(const situation& at, const booking& hold, const unship& request);
[[nodiscard]] ruling rule_on_step(const situation& at, const booking& hold, const return_goods& request);

// releases.cpp
[[nodiscard]] ruling rule_on_step(const situation& at, const booking& hold, const cancel& request);
[[nodiscard]] ruling rule_on_step(const situation& at, const booking& hold, const edit& request);
/// Makes `hold` hold exactly `asked`, for `customer`. `finish` then does the rest of the change.
[[nodiscard]] ruling rule_on_exchange(const situation& at, const booking& hold, const line_sums& asked,
                                      const std::optional<customer_id>& customer,
                                      std::function<void(draft&, booking&)> finish);
void expire(draft& change, booking hold);

// stock_calls.cpp
[[nodiscard]] ruling rule_on_stock_call(const situation& at, const stock_call& call);

}  // namespace holdfast::testing::model
