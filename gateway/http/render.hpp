#pragma once

#include <optional>

#include "holdfast/domain/answers.hpp"
#include "holdfast/gateway/http/exchange.hpp"

namespace holdfast::http {

[[nodiscard]] response render(const answer& reply, view shown_as);

/// As RFC 9457 has it, with the code's own status unless another is given.
[[nodiscard]] response render_problem(const problem& refused, std::optional<int> status = {});

}  // namespace holdfast::http
