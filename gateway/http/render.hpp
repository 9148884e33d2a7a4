#pragma once

#include <optional>

#include "holdfast/domain/commands/answers.hpp"
#include "holdfast/gateway/http/exchange.hpp"
#include "holdfast/gateway/keyring.hpp"

namespace holdfast::http {

[[nodiscard]] response render(const answer& reply, view shown_as);

/// As RFC 9457 has it, with the code's own status unless another is given.
[[nodiscard]] response render_problem(const problem& refused, std::optional<int> status = {});

[[nodiscard]] response render_key(const key_holder& holder);

/// A 2xx for a notice that was understood, but paid and shipped nothing.
[[nodiscard]] response render_acknowledgement(std::string_view outcome, std::string_view detail);

}  // namespace holdfast::http
