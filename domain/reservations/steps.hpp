#pragma once

#include "holdfast/domain/reservations/rulings.hpp"

namespace holdfast {

// The rule of each command on a reservation that exists, and is not overdue.

[[nodiscard]] change::any rule_for(const order& request, const reservation& hold, const circumstances& at);
[[nodiscard]] change::any rule_for(const pay& request, const reservation& hold, const circumstances& at);
[[nodiscard]] change::any rule_for(const extend& request, const reservation& hold, const circumstances& at);
[[nodiscard]] change::any rule_for(const ship& request, const reservation& hold, const circumstances& at);
[[nodiscard]] change::any rule_for(const unship& request, const reservation& hold, const circumstances& at);
[[nodiscard]] change::any rule_for(const cancel& request, const reservation& hold, const circumstances& at);
[[nodiscard]] change::any rule_for(const return_goods& request, const reservation& hold,
                                   const circumstances& at);
[[nodiscard]] change::any rule_for(const edit& request, const reservation& hold, const circumstances& at);

}  // namespace holdfast
