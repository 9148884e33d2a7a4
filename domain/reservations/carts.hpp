#pragma once

#include "holdfast/domain/reservations/rulings.hpp"

namespace holdfast {

/// `hold` is null if the id is unknown.
[[nodiscard]] change::any rule_for_cart(const put_cart& request, const reservation* hold,
                                        const circumstances& at);

}  // namespace holdfast
