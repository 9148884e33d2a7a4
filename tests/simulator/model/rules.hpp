#pragma once

#include "holdfast/domain/journal/events.hpp"
#include "simulator/model/ruling.hpp"

namespace holdfast::testing::model {

// A ruling may refer to its situation and its command, which must outlive it.

/// Of a query, it says only whether it is refused.
[[nodiscard]] ruling rule_on(const situation& at, const command& request);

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
/// `wrong_state`, unless the reservation has ended unsold.
[[nodiscard]] ruling refused_in_state_of(const booking& hold);

// late_payments.cpp
[[nodiscard]] ruling rule_on_late_payment(const situation& at, const booking& hold);

// line_steps.cpp
[[nodiscard]] ruling rule_on_step(const situation& at, const booking& hold, const ship& request);
[[nodiscard]] ruling rule_on_step(const situation& at, const booking& hold, const cancel& request);
[[nodiscard]] ruling rule_on_step(const situation& at, const booking& hold, const return_goods& request);
[[nodiscard]] ruling rule_on_step(const situation& at, const booking& hold, const edit& request);
void expire(draft& change, booking hold);

// stock_calls.cpp
[[nodiscard]] ruling rule_on_stock_call(const situation& at, const stock_call& call);

}  // namespace holdfast::testing::model
