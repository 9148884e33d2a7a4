#pragma once

#include <string>

#include "holdfast/domain/commands/answers.hpp"

namespace holdfast {

/// An answer as the API shows it.
[[nodiscard]] std::string to_json(const answer& reply);
[[nodiscard]] std::string to_json(const problem& refused, int status);

/// CloudEvents 1.0, in its JSON format.
[[nodiscard]] std::string to_cloud_event(const event& change);

}  // namespace holdfast
